//! Finds an adapter and opens a device on it.

use std::sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock};

use wgpu::Backends;

use crate::diagnostic::Diagnostic;

/// The bytes in which device memory is allocated.
const SMALLEST_BLOCK: u64 = 4 << 20;
const LARGEST_BLOCK: u64 = 64 << 20;

#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong with the device. After that it must be replaced.
    failure: Arc<OnceLock<String>>,
    /// Submissions hold this to read, and a surface that is being configured holds it to write.
    queue_lock: Arc<RwLock<()>>,
    pub(super) shared: Arc<OnceLock<super::program::Shared>>,
}

/// What to install when no adapter is found.
pub fn install_hint() -> &'static str {
    match std::env::consts::OS {
        _ if cfg!(target_family = "wasm") => "switch on WebGL 2 or hardware acceleration in the browser's settings",
        "windows" => "update your graphics driver: DirectX 12 or Vulkan is needed",
        "macos" => "update macOS: Metal is needed",
        _ => {
            "install a Vulkan driver; Mesa's also works without a GPU: `apt install mesa-vulkan-drivers libvulkan1` \
             (Fedora: `mesa-vulkan-drivers vulkan-loader`; Arch: `vulkan-swrast vulkan-icd-loader`)"
        }
    }
}

fn is_software(adapter: &wgpu::Adapter) -> bool {
    adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

impl Gpu {
    /// A device for drawing off screen.
    pub fn open() -> Result<Self, Diagnostic> {
        Self::open_with(&wgpu::InstanceDescriptor::new_without_display_handle, &|_| None)
    }

    /// A device on the best adapter that can draw to the surface, if one is made. `WGPU_BACKEND` picks the backend.
    pub fn open_with(
        descriptor: &dyn Fn() -> wgpu::InstanceDescriptor,
        surface: &dyn Fn(&wgpu::Instance) -> Option<wgpu::Surface<'static>>,
    ) -> Result<Self, Diagnostic> {
        let find = |backends: Backends| {
            let descriptor = wgpu::InstanceDescriptor { backends, flags: wgpu::InstanceFlags::empty(), ..descriptor() };
            let instance = wgpu::Instance::new(descriptor.with_env());
            let surface = surface(&instance);
            let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
            let options = wgpu::RequestAdapterOptions {
                power_preference,
                compatible_surface: surface.as_ref(),
                ..Default::default()
            };
            pollster::block_on(instance.request_adapter(&options)).ok().map(|adapter| (instance, adapter))
        };
        // Starting OpenGL takes time, so it is tried only when it may be the one way to a real GPU.
        let found = match find(Backends::PRIMARY) {
            Some(slow) if is_software(&slow.1) && std::path::Path::new("/dev/dri/renderD128").exists() => {
                find(Backends::GL).filter(|other| !is_software(&other.1)).or(Some(slow))
            }
            found => found.or_else(|| find(Backends::GL)),
        };
        let (instance, adapter) = found.ok_or_else(|| {
            Diagnostic::error("no graphics adapter was found: nothing offers Vulkan, Metal, DirectX 12 or OpenGL 3.3")
                .hint(install_hint())
        })?;
        Self::open_on(instance, adapter)
    }

    pub fn open_on(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self, Diagnostic> {
        let float_filter = match std::env::var_os("SHADERSTEP_NO_FLOAT_FILTER") {
            Some(_) => wgpu::Features::empty(),
            None => adapter.features() & wgpu::Features::FLOAT32_FILTERABLE,
        };
        // A software driver's memory is the program's own, and small blocks are the first to fall empty and be freed.
        let largest_block = if is_software(&adapter) { SMALLEST_BLOCK } else { LARGEST_BLOCK };
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            required_features: float_filter
                | match adapter.get_info().backend {
                    wgpu::Backend::Vulkan if is_software(&adapter) => {
                        adapter.features() & wgpu::Features::PASSTHROUGH_SHADERS
                    }
                    _ => wgpu::Features::empty(),
                },
            memory_hints: wgpu::MemoryHints::Manual {
                suballocated_device_memory_block_size: SMALLEST_BLOCK..largest_block,
            },
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| {
            Diagnostic::error(format!("cannot open the graphics adapter {}: {error}", adapter.get_info().name))
                .hint(install_hint())
        })?;
        Ok(Self::new(instance, adapter, device, queue))
    }

    /// Takes over a device that is open already.
    pub fn new(instance: wgpu::Instance, adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, message| _ = on_loss.set(format!("the device was lost. {message}")));
        Self { instance, adapter, device, queue, failure, queue_lock: Arc::default(), shared: Arc::default() }
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    pub fn is_software(&self) -> bool {
        is_software(&self.adapter)
    }

    pub(super) fn is_mesa_software(&self) -> bool {
        self.adapter.get_info().name.contains("llvmpipe")
    }

    /// Whether it is Mesa's software Vulkan driver.
    pub fn is_lavapipe(&self) -> bool {
        self.is_mesa_software() && self.adapter.get_info().backend == wgpu::Backend::Vulkan
    }

    pub(super) fn takes_spirv(&self) -> bool {
        self.device.features().contains(wgpu::Features::PASSTHROUGH_SHADERS)
    }

    /// wgpu takes compute shaders as a sign that GLSL can number its textures, which it can only from OpenGL 4.2 on.
    /// Before that, every sampler would read the first texture.
    pub(super) fn confuses_textures(&self) -> bool {
        let (info, flags) = (self.adapter.get_info(), self.adapter.get_downlevel_capabilities().flags);
        info.backend == wgpu::Backend::Gl
            && flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
            && ("3".."4.2").contains(&info.driver_info.trim_start())
    }

    /// Every submission goes through here, so that none falls into `configure`.
    pub fn submit(&self, commands: Option<wgpu::CommandBuffer>) -> wgpu::SubmissionIndex {
        let _submitting = self.queue_lock.read().unwrap_or_else(PoisonError::into_inner);
        self.queue.submit(commands)
    }

    /// wgpu waits for the queue to empty here, and reports an error if another thread fills it again meanwhile.
    pub fn configure(&self, surface: &wgpu::Surface, configuration: &wgpu::SurfaceConfiguration) {
        let _alone = self.queue_lock.write().unwrap_or_else(PoisonError::into_inner);
        surface.configure(&self.device, configuration);
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    pub fn fail(&self, reason: String) {
        _ = self.failure.set(reason);
    }

    /// Whether threads can share this device without waiting for each other. A software driver compiles and draws
    /// in its one queue, and OpenGL has one lock, so on those each thread needs a device of its own.
    /// `SHADERSTEP_SHARED_DEVICE` makes a software driver share too, so that a GPU's path can be tested without one.
    pub fn is_shareable(&self) -> bool {
        static IS_FORCED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("SHADERSTEP_SHARED_DEVICE").is_some());
        (!self.is_software() || *IS_FORCED) && self.adapter.get_info().backend != wgpu::Backend::Gl
    }
}
