//! Tells the binary where libtorch is, so that it starts without `LD_LIBRARY_PATH`.

use std::env::var;
use std::path::Path;

fn main() {
    let Ok(folder) = var("DEP_TCH_LIBTORCH_LIB") else { return };
    if var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "unix") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
    // Nothing names a symbol of the CUDA library, so the linker would drop it, and no GPU would be found.
    if Path::new(&folder).join("libtorch_cuda.so").exists() {
        println!("cargo::rustc-link-arg=-Wl,--push-state,--no-as-needed,-ltorch_cuda,--pop-state");
    }
}
