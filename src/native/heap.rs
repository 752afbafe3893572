//! One heap for Rust and for glslang's C++, in WebAssembly. Two would each take the module's free memory for their own.

use std::alloc::{GlobalAlloc, Layout};

/// What `malloc` and `realloc` align to.
const ALIGNMENT: usize = 16;

unsafe extern "C" {
    fn malloc(size: usize) -> *mut u8;
    fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    fn realloc(block: *mut u8, size: usize) -> *mut u8;
    fn free(block: *mut u8);
}

struct Libc;

#[global_allocator]
static HEAP: Libc = Libc;

// SAFETY: each block has the size and alignment of its layout, or is null, and the module has one thread.
unsafe impl GlobalAlloc for Libc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: a layout's alignment is a power of two, and the padded size is a multiple of it.
        unsafe {
            match layout.align() {
                ..=ALIGNMENT => malloc(layout.size()),
                alignment => aligned_alloc(alignment, layout.pad_to_align().size()),
            }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the caller promises that the block is ours.
        unsafe { free(block) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the block is ours and of that layout, and that the new size is valid.
        unsafe {
            if layout.align() <= ALIGNMENT {
                return realloc(block, size);
            }
            let new = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !new.is_null() {
                new.copy_from_nonoverlapping(block, layout.size().min(size));
                free(block);
            }
            new
        }
    }
}
