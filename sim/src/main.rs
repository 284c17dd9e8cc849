//! The `salad` command.

fn main() -> std::process::ExitCode {
    salad::internal::main(std::env::args_os().collect()).into()
}
