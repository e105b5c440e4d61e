//! Under cargo-fuzz, a target is driven by libFuzzer. In any other build it is an ordinary program that runs the input
//! files named on its command line, so the workspace builds and lints it without a C++ compiler.

use std::{env, fs};

use arbitrary::{Arbitrary, Unstructured};
#[cfg(fuzzing)]
pub use libfuzzer_sys::fuzz_target;

#[cfg(not(fuzzing))]
#[macro_export]
macro_rules! fuzz_target {
    (|$input:ident: $type:ty| $body:block) => {
        fn main() {
            $crate::replay(|$input: $type| $body);
        }
    };
}

/// Decodes each file as libFuzzer's driver does, and passes it to `target`.
pub fn replay<Input: Arbitrary<'static>>(target: impl Fn(Input)) {
    for file in env::args_os().skip(1) {
        let bytes = fs::read(&file).unwrap_or_else(|error| panic!("cannot read {}: {error}", file.display()));
        match Input::arbitrary_take_rest(Unstructured::new(bytes.leak())) {
            Ok(input) => target(input),
            Err(error) => eprintln!("{} is not an input of this target: {error}", file.display()),
        }
    }
}
