//! Calls into C and the system, behind safe functions: glslang's interface, and a few below.
#![expect(unsafe_code, reason = "each use says why it is needed and why it is sound")]

pub mod glslang;
#[cfg(target_family = "wasm")]
mod heap;

use std::env;

/// Call this first in `main`.
pub fn prepare_process() {
    set_up_mesa();
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    spare_address_space();
}

/// glibc reserves 64 MiB of addresses for each thread that allocates. Under `ulimit -v`, a driver's many
/// threads would use them all up, and it would abort. There the threads share one heap.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn spare_address_space() {
    if rlimit::Resource::AS.get_soft().is_ok_and(|limit| limit != rlimit::INFINITY) {
        share_one_heap();
    }
}

/// Has threads that start from now on allocate from the main heap. glibc gives back the free end of no other.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets one of the allocator's parameters.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// Hands freed memory back to the system. glibc would keep all that a driver's compiler has ever needed at once.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes the allocator's locks, and touches no memory that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

fn set_up_mesa() {
    let set = |name: &str, value: &str| {
        let is_only_thread = || std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1);
        if env::var_os(name).is_none() && is_only_thread() {
            // SAFETY: there is no other thread that could be reading the environment.
            unsafe { env::set_var(name, value) };
        }
    };
    // Without a desktop session, its adapter-sorting layer prints a false error about Wayland. wgpu does its own sorting.
    if env::var_os("XDG_RUNTIME_DIR").is_none() {
        set("NODEVICE_SELECT", "1");
    }
    // These need a DRM device. Loading them to find that out takes time, and memory that is never given back.
    if !std::path::Path::new("/dev/dri").exists() {
        set("VK_LOADER_DRIVERS_DISABLE", "*intel*,*radeon*,*nouveau*,*virtio*,*asahi*");
    }
    // Every OpenGL 3 draws to floats. wgpu believes that only of one with this extension, which Mesa does not list.
    set("MESA_EXTENSION_OVERRIDE", "+GL_ARB_color_buffer_float");
}

/// OpenH264 warns on the standard error as it starts, and its wrapper turns that off only afterwards.
#[cfg(not(target_family = "wasm"))]
pub fn silence(encoder: &mut openh264::encoder::Encoder) {
    let mut level = openh264_sys2::WELS_LOG_QUIET;
    // SAFETY: this option reads one int through the pointer, and changes nothing that the wrapper relies on.
    unsafe { encoder.raw_api().set_option(openh264_sys2::ENCODER_OPTION_TRACE_LEVEL, (&raw mut level).cast()) };
}
