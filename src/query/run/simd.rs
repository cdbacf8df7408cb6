//! Picks an instruction set at run time.

use std::fmt;
use std::sync::OnceLock;

use crate::query::terms::Footprint;

/// An instruction set that query loops are compiled for. All give the same results.
///
/// ```
/// use stoa::SimdLevel;
///
/// println!("query loops run on {}", SimdLevel::current());
/// assert_eq!(SimdLevel::Avx2.to_string(), "avx2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SimdLevel {
    /// What every CPU of the target has: SSE2 on x86-64, NEON on AArch64.
    Baseline,
    /// AVX2, with FMA and BMI.
    Avx2,
    /// AVX-512 F, BW, DQ and VL.
    Avx512,
}

impl SimdLevel {
    /// The best level that this CPU has, capped by the `STOA_SIMD` environment variable.
    ///
    /// # Panics
    /// If `STOA_SIMD` is set to something other than `baseline`, `avx2` or `avx512`.
    #[inline]
    pub fn current() -> Self {
        static LEVEL: OnceLock<SimdLevel> = OnceLock::new();
        *LEVEL.get_or_init(|| Self::detect().min(Self::cap()))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    fn cap() -> Self {
        let setting = std::env::var_os("STOA_SIMD").unwrap_or_default();
        let setting = setting.to_string_lossy();
        let mut levels = [Self::Avx512, Self::Avx2, Self::Baseline].into_iter();
        levels
            .find(|level| setting.trim().is_empty() || setting.trim().eq_ignore_ascii_case(level.name()))
            .unwrap_or_else(|| panic!("STOA_SIMD is `{setting}`, but must be `baseline`, `avx2` or `avx512`"))
    }

    fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            macro_rules! has {
                ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            if has!("avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt") {
                return if has!("avx512f", "avx512bw", "avx512dq", "avx512vl") { Self::Avx512 } else { Self::Avx2 };
            }
        }
        Self::Baseline
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Code that is compiled once for each level.
pub trait Kernel {
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "there is only one level"))]
    const FOOTPRINT: Footprint;

    /// Must be `#[inline(always)]`, or it is compiled only for the baseline.
    fn run(self, level: SimdLevel);
}

/// The levels are `#[inline]` so that they are compiled in the caller's codegen unit, where its helpers can be inlined.
#[inline]
pub fn dispatch<K: Kernel>(kernel: K) {
    #[cfg(target_arch = "x86_64")]
    if !K::FOOTPRINT.bulky {
        #[inline]
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
        fn avx2(kernel: impl Kernel) {
            kernel.run(SimdLevel::Avx2);
        }

        #[inline]
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
        fn avx512(kernel: impl Kernel) {
            kernel.run(SimdLevel::Avx512);
        }

        match SimdLevel::current() {
            // SAFETY: `current` is never above what `detect` found the CPU to have.
            SimdLevel::Avx512 if K::FOOTPRINT.dense => return unsafe { avx512(kernel) },
            // SAFETY: `current` is never above what `detect` found the CPU to have.
            SimdLevel::Avx512 | SimdLevel::Avx2 => return unsafe { avx2(kernel) },
            SimdLevel::Baseline => {}
        }
    }

    #[inline]
    fn baseline(kernel: impl Kernel) {
        kernel.run(SimdLevel::Baseline);
    }
    baseline(kernel);
}

/// Runs `work` with AVX2 if the CPU has it. The closure, and what it calls, must be `#[inline(always)]`.
#[inline]
pub fn with_simd<R>(work: impl FnOnce() -> R) -> R {
    struct Work<'a, F, R>(F, &'a mut Option<R>);

    impl<F: FnOnce() -> R, R> Kernel for Work<'_, F, R> {
        const FOOTPRINT: Footprint = Footprint { dense: false, ..Footprint::NOTHING };

        #[inline(always)]
        fn run(self, level: SimdLevel) {
            let is_fallback = cfg!(target_arch = "x86_64") && level == SimdLevel::Baseline;
            *self.1 = Some(if is_fallback { apart(self.0) } else { self.0() });
        }
    }

    /// Inlined, the fallback would make every call save the registers that it uses.
    #[inline(never)]
    fn apart<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    let mut result = None;
    dispatch(Work(work, &mut result));
    result.expect("one level has run")
}

/// Returns its argument, in a way that LLVM sees through only after its first round of inlining.
///
/// LLVM inlines a long closure only where it has a single caller. If the loop were inlined into
/// each level first, the closure would have three, and would stay a scalar call. Hiding the loop's
/// address keeps it in one piece until the closure is inside it. It also keeps rustc from inlining
/// the loop, which would lose what its parameters say about aliasing. `scripts/check-simd` guards
/// both.
#[inline]
pub fn after_inlining<T: Copy>(function: T) -> T {
    // Only unrolling makes the indices constant. That comes after what is `#[inline(always)]` has been inlined, and
    // early enough for the inliner to come back to the call.
    let mut slots = [None; 2];
    #[expect(clippy::manual_slice_fill, reason = "the loop is the point")]
    for slot in &mut slots {
        *slot = Some(function);
    }
    slots[1].expect("every slot was filled")
}
