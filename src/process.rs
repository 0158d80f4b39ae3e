//! What a program sets up for its libraries, before all else.

use std::alloc::{GlobalAlloc, Layout, System};

use mimalloc::MiMalloc;

const CACHE_LINE: usize = 64;
const LARGE_BYTES: usize = 8192;

/// Large blocks start on a cache line, which the int8 kernel needs for its full speed, and come from the system's heap,
/// where all threads reuse them. Small ones come from mimalloc, where threads don't wait for each other.
pub struct Allocator;

fn source(layout: Layout) -> (&'static dyn GlobalAlloc, Layout) {
    match layout.align_to(CACHE_LINE) {
        Ok(aligned) if layout.size() >= LARGE_BYTES => (&System, aligned),
        _ => (&MiMalloc, layout),
    }
}

// SAFETY: a block's layout alone decides its source, so it goes back to where it came from.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (source, layout) = source(layout);
        // SAFETY: the size is the caller's.
        unsafe { source.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let (source, layout) = source(layout);
        // SAFETY: `alloc` took it from this source, with this layout.
        unsafe { source.dealloc(block, layout) }
    }
}

/// Sets what the libraries take only from the process as a whole.
///
/// # Safety
/// No other thread may be running.
pub unsafe fn prepare() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = std::env::var("RAYON_NUM_THREADS").unwrap_or(cores.to_string());
    let settings = [
        // hf-hub would send a token that another program stored.
        ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1"),
        // candle's own threads spin after each job, and take the cores from rayon's.
        ("CANDLE_NUM_THREADS", "1"),
        // Without it, candle reads /proc/cpuinfo for every product of two matrices.
        ("RAYON_NUM_THREADS", &threads),
    ];
    for (name, value) in settings {
        // SAFETY: the caller promises that nothing else reads the environment.
        unsafe { std::env::set_var(name, value) };
    }
    // With an arena for each thread, freed memory piles up: 100 MB more on 16 cores.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a number, before any other thread allocates.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1)
    };
}
