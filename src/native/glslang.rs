//! The calls into glslang, Khronos's GLSL compiler. Its safe wrapper cannot ask for line numbers.

use std::{
    ffi::{CStr, CString, c_char},
    ptr,
    sync::{LazyLock, Once},
};

use glslang_sys::*;

const STAGE: glslang_stage_t = glslang_stage_t::Fragment;

/// The least that WebGL 2 promises, and none of WebGL 1's limits on loops and indices.
static RESOURCES: LazyLock<glslang_resource_t> = LazyLock::new(|| glslang_resource_t {
    max_vertex_attribs: 16,
    max_vertex_uniform_vectors: 256,
    max_varying_vectors: 15,
    max_vertex_output_vectors: 16,
    max_fragment_input_vectors: 15,
    max_vertex_texture_image_units: 16,
    max_combined_texture_image_units: 32,
    max_texture_image_units: 16,
    max_fragment_uniform_vectors: 224,
    max_draw_buffers: 4,
    min_program_texel_offset: -8,
    max_program_texel_offset: 7,
    // These size built-in arrays, which must not be empty.
    max_lights: 8,
    max_clip_planes: 8,
    max_clip_distances: 8,
    max_cull_distances: 8,
    max_texture_units: 2,
    max_texture_coords: 8,
    max_patch_vertices: 32,
    max_samples: 4,
    __bindgen_anon_1: glslang_resource_s__bindgen_ty_1 { maxDualSourceDrawBuffersEXT: 1 },
    limits: glslang_limits_t::default(),
    // SAFETY: every field is an integer or a bool.
    ..unsafe { std::mem::zeroed() }
});

/// Sets up C++'s globals. Unless a module calls this itself, the linker makes every exported function do it anew.
#[cfg(target_family = "wasm")]
fn run_constructors() {
    unsafe extern "C" {
        fn __wasm_call_ctors();
    }
    // SAFETY: the linker defines it, and it is called once, before any C++ runs.
    unsafe { __wasm_call_ctors() }
}

/// What glslang printed when it refused a text.
pub struct Log(pub String);

/// One shader and the program that it is linked into. Both are valid until this is dropped.
struct Unit {
    shader: *mut glslang_shader_t,
    program: *mut glslang_program_t,
    /// The shader keeps a pointer into `input`, and that one into `code`.
    input: Box<glslang_input_t>,
    code: CString,
}

impl Unit {
    /// With no client and no target, glslang holds the text to the rules of its own `#version`.
    fn new(text: &str) -> Self {
        static START: Once = Once::new();
        START.call_once(|| {
            #[cfg(target_family = "wasm")]
            run_constructors();
            // SAFETY: it has no preconditions, and runs before every other call.
            unsafe { glslang_initialize_process() };
        });
        let code = CString::new(text.replace('\0', " ")).unwrap_or_default();
        let input = Box::new(glslang_input_t {
            language: glslang_source_t::GLSL,
            stage: STAGE,
            client: glslang_client_t::None,
            client_version: glslang_target_client_version_t::OpenGL450,
            target_language: glslang_target_language_t::None,
            target_language_version: glslang_target_language_version_t::SPIRV1_0,
            code: code.as_ptr(),
            default_version: 100,
            default_profile: glslang_profile_t::None,
            force_default_version_and_profile: 0,
            forward_compatible: 0,
            messages: glslang_messages_t::CASCADING_ERRORS | glslang_messages_t::DISPLAY_ERROR_COLUMN,
            resource: &*RESOURCES,
            callbacks: glsl_include_callbacks_t {
                include_system: Some(no_include),
                include_local: Some(no_include),
                free_include_result: None,
            },
            callbacks_ctx: ptr::null_mut(),
        });
        // SAFETY: `input` is complete, and it and `code` stay at their addresses for the life of `Self`.
        unsafe { Self { shader: glslang_shader_create(&*input), program: glslang_program_create(), input, code } }
    }

    fn link(&self) -> Result<(), Log> {
        // SAFETY: the handles are valid. Passing the text itself as "preprocessed" makes columns count in it.
        unsafe {
            glslang_shader_set_preprocessed_code(self.shader, self.code.as_ptr());
            if glslang_shader_parse(self.shader, &*self.input) == 0 {
                return Err(Log(copied(glslang_shader_get_info_log(self.shader))));
            }
            glslang_program_add_shader(self.program, self.shader);
            if glslang_program_link(self.program, 0) == 0 {
                return Err(Log(copied(glslang_program_get_info_log(self.program))));
            }
        }
        Ok(())
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        // SAFETY: each handle is deleted once, the program before the shader that it refers to.
        unsafe {
            glslang_program_delete(self.program);
            glslang_shader_delete(self.shader);
        }
    }
}

/// A shader must not be able to read files.
extern "C" fn no_include(
    _: *mut std::ffi::c_void,
    _: *const c_char,
    _: *const c_char,
    _: usize,
) -> *mut glsl_include_result_t {
    ptr::null_mut()
}

/// # Safety
/// `text` must be a C string.
unsafe fn copied(text: *const c_char) -> String {
    // SAFETY: the caller promises it.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// The text with its macros expanded and its comments gone.
pub fn preprocess(text: &str) -> Result<String, Log> {
    let unit = Unit::new(text);
    // SAFETY: the handle is valid, and both getters return C strings that it owns.
    unsafe {
        match glslang_shader_preprocess(unit.shader, &*unit.input) {
            0 => Err(Log(copied(glslang_shader_get_info_log(unit.shader)))),
            _ => Ok(copied(glslang_shader_get_preprocessed_code(unit.shader))),
        }
    }
}

pub fn check(text: &str) -> Result<(), Log> {
    Unit::new(text).link()
}

/// SPIR-V with names and lines. Its inputs and outputs are still OpenGL's loose variables.
pub fn spirv(text: &str) -> Result<Vec<u32>, Log> {
    let unit = Unit::new(text);
    unit.link()?;
    // SAFETY: the program is linked; all-zero options are valid (false and null); `words` has the size asked for.
    unsafe {
        let mut options =
            glslang_spv_options_t { generate_debug_info: true, disable_optimizer: true, ..std::mem::zeroed() };
        glslang_program_set_source_file(unit.program, STAGE, c"shader".as_ptr());
        glslang_program_SPIRV_generate_with_options(unit.program, STAGE, &mut options);
        let mut words = vec![0; glslang_program_SPIRV_get_size(unit.program)];
        glslang_program_SPIRV_get(unit.program, words.as_mut_ptr());
        Ok(words)
    }
}
