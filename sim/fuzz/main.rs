//! Feeds libFuzzer's inputs to every parser. `scripts/fuzz` runs it.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    salad::internal::fuzz(input);
});
