//! Tells the binary where libtorch is, so that it starts without `LD_LIBRARY_PATH`.
//!
//! The trainer in the Python wheel runs on other machines, where the package finds libtorch for it. `scripts/package` sets
//! `SALAD_TRAIN_PORTABLE`, which leaves this machine's libtorch out.

use std::env::var;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-env-changed=SALAD_TRAIN_PORTABLE");
    let (Ok(folder), Err(_)) = (var("DEP_TCH_LIBTORCH_LIB"), var("SALAD_TRAIN_PORTABLE")) else { return };
    if var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "unix") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
    // Nothing names a symbol of the CUDA library, so the linker would drop it, and no GPU would be found.
    if Path::new(&folder).join("libtorch_cuda.so").exists() {
        println!("cargo::rustc-link-arg=-Wl,--push-state,--no-as-needed,-ltorch_cuda,--pop-state");
    }
}
