#![no_main]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|data: &[u8]| _ = stoa_fuzz_plugins::aseprite(data));
