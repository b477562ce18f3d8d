//! Choosing an instruction set at run time.

use std::fmt;

use fearless_simd::Level;

use super::Lanes;

/// An instruction set for the vector kernels. All of them give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Isa {
    /// 512-bit vectors on x86-64, from Ice Lake and Zen 4 on.
    Avx512,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
    /// For any CPU: SSE2 on x86-64, which always has it, and plain Rust elsewhere.
    Portable,
}

/// The CPU lacks the instruction set that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this CPU lacks {0}; it can run {names}", names = Isa::available().map(Isa::name).collect::<Vec<_>>().join(", "))]
pub struct IsaError(pub(crate) Isa);

/// A computation that is generic over the instruction set.
pub trait Kernel {
    /// What it computes.
    type Output;

    /// Implementations must be `#[inline(always)]`.
    fn run<S: Lanes>(self, simd: S) -> Self::Output;
}

impl Isa {
    /// The instruction sets that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];
        all.into_iter().filter(|isa| isa.is_available())
    }

    /// The fastest instruction set of this CPU.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// Whether this CPU can run the instruction set.
    pub(crate) fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Level::new().as_avx512().is_some(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().is_some(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().is_some(),
            other => other == Self::Portable,
        }
    }

    /// The name that `--isa` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    /// Runs `body`, which must be `#[inline(always)]`, with the bit instructions (`popcnt`, BMI) that come with this instruction set.
    #[inline(always)]
    #[doc(hidden)]
    pub fn with_bit_instructions<R>(self, body: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if let (Self::Avx2 | Self::Avx512, Some(simd)) = (self, Level::new().as_avx2()) {
            return fearless_simd::Simd::vectorize(simd, body);
        }
        body()
    }

    /// As [`with_bit_instructions`](Self::with_bit_instructions), but `None` where an x86-64 CPU lacks them, which saves
    /// compiling `body` twice.
    #[inline(always)]
    pub(crate) fn only_with_bit_instructions<R>(self, body: impl FnOnce() -> R) -> Option<R> {
        #[cfg(target_arch = "x86_64")]
        return match (self, Level::new().as_avx2()) {
            (Self::Avx2 | Self::Avx512, Some(simd)) => Some(fearless_simd::Simd::vectorize(simd, body)),
            _ => None,
        };
        #[cfg(not(target_arch = "x86_64"))]
        Some(body())
    }

    /// Runs `kernel` on this instruction set, or portably if the CPU lacks it.
    #[doc(hidden)]
    pub fn dispatch<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if let (Self::Avx512, Some(simd)) = (self, Level::new().as_avx512()) {
            return enter(simd, kernel);
        }
        #[cfg(target_arch = "x86_64")]
        if let (Self::Avx2, Some(simd)) = (self, Level::new().as_avx2()) {
            return enter(simd, kernel);
        }
        #[cfg(target_arch = "aarch64")]
        if let (Self::Neon, Some(simd)) = (self, Level::new().as_neon()) {
            return enter(simd, kernel);
        }
        #[cfg(target_arch = "x86_64")]
        let simd = Level::baseline().as_sse2().expect("every x86-64 CPU has SSE2");
        #[cfg(not(target_arch = "x86_64"))]
        let simd = fearless_simd::Fallback::new();
        enter(simd, kernel)
    }
}

#[inline(never)]
fn enter<S: Lanes, K: Kernel>(simd: S, kernel: K) -> K::Output {
    simd.vectorize(
        #[inline(always)]
        || kernel.run(simd),
    )
}

impl fmt::Display for Isa {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
