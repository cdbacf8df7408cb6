#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| stoa_fuzz::model_save(data));
