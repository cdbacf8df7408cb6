//! Advice about memory for the CPU. It changes nothing but speed.

/// Asks for the cache line that an address is in. It need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has the instruction, and it cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// [`prefetch`], for so many bytes.
#[inline(always)]
pub fn prefetch_bytes(start: *const u8, len: usize) {
    (0..len).step_by(64).for_each(|offset| prefetch(start.wrapping_add(offset)));
}

/// Whether [`prefetch_page`] pays. It does on Intel's CPUs, and slows AMD's by half.
#[inline]
pub fn page_hints_help() -> bool {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    {
        static IS_INTEL: std::sync::LazyLock<bool> =
            std::sync::LazyLock::new(|| std::arch::x86_64::__cpuid(0).ebx.to_le_bytes() == *b"Genu");
        *IS_INTEL
    }
    #[cfg(not(all(target_arch = "x86_64", not(miri))))]
    false
}

/// Asks for the first few cache lines of the page that an address is in. It need not be valid.
///
/// That starts the CPU's own prefetcher, which stops at the end of each page.
/// Asking for the middle of a page is slower than not asking.
#[inline(always)]
pub fn prefetch_page(address: *const u8) {
    prefetch_for_later(address.map_addr(|address| address & !4095), 512);
}

/// [`prefetch_bytes`], but only as far as the second-level cache, which takes more requests at a time.
#[inline(always)]
pub fn prefetch_for_later(start: *const u8, len: usize) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..len).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 CPU has the instruction, and it cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(start.wrapping_add(offset).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (start, len);
}
