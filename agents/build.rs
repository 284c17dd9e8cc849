//! Sets `cfg(optimised)`, under which the heuristics' vector code is inlined into the large functions that call it.
//!
//! Without optimisation, each inlined value keeps a stack slot of its own, and such a function would overflow a
//! thread's 2 MB stack.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").as_deref() != Ok("0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
