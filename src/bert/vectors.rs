//! Arithmetic on plain slices, for the CPU. Sums run in sixteen lanes everywhere, so that all CPUs round alike.

use candle_core::{CpuStorage, Layout, Result, Storage, Tensor, bail};
use rten_simd::{Isa, SimdOp};

pub const LANES: usize = 16;
pub type Lanes = [f32; LANES];

/// Less than this is not worth handing to another core.
pub const ROWS_PER_JOB: usize = 16;

/// Makes a call, which must be inlined, as compiled for the widest vectors that this CPU has.
macro_rules! vectorised {
    ($call:expr) => {
        $crate::bert::vectors::dispatch(
            #[inline(always)]
            || $call,
        )
    };
}
pub(super) use vectorised;

pub fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);
    impl<T, F: FnOnce() -> T> SimdOp for Work<F> {
        type Output = T;
        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            self.0()
        }
    }
    Work(work).dispatch()
}

/// Lends the numbers of a contiguous f32 tensor on the CPU.
pub fn with_values<T>(tensor: &Tensor, read: impl FnOnce(&[f32]) -> T) -> Result<T> {
    let (storage, layout) = tensor.storage_and_layout();
    match (&*storage, Layout::contiguous_offsets(layout)) {
        (Storage::Cpu(CpuStorage::F32(values)), Some((start, end))) => Ok(read(&values[start..end])),
        _ => bail!("expected contiguous f32 values on the CPU"),
    }
}

/// A dot product, but for its [`total`]. The length is a multiple of [`LANES`].
#[inline(always)]
pub fn lane_products(a: &[f32], b: &[f32]) -> Lanes {
    let mut lanes = Lanes::default();
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes
}

/// If this were inlined, the compiler would narrow the sums that lead to it.
#[inline(never)]
pub fn total(lanes: &Lanes) -> f32 {
    let quarter = |lane: usize| (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 4] + lanes[lane + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}
