//! The vector layer: instruction sets, run-time dispatch, and the lane operations that kernels share.
//!
//! A kernel is written once, generic over [`Lanes`], as a [`Kernel`]. Everything that it calls on
//! vectors must be `#[inline(always)]`, so that it is compiled with the features of its entry point.

mod isa;
mod lanes;

pub use isa::{Isa, IsaError, Kernel};
pub use lanes::{Lanes, MAX_LANES, Mask, Shift, Vector};

/// What a kernel needs in scope.
pub mod prelude {
    pub use fearless_simd::prelude::*;

    pub use super::{Kernel, Lanes, MAX_LANES, Mask, Shift, Vector};
}
