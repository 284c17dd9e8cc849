//! Sets `cfg(optimised)`, under which the heuristics' choices inline into the vector kernels.
//!
//! Without optimisation, each inlined value keeps a stack slot of its own. A kernel would overflow a thread's 2 MB.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").as_deref() != Ok("0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
