//! The trainer behind `salad train`.
//!
//! A round plays a few batches of games with the model as it stands, and then each head learns from its own
//! decisions. Both halves are shared among threads in ways that change no result.

mod checkpoint;
mod decks;
mod games;
mod learner;
mod loss;
mod play;
mod progress;
mod samples;
mod training;

use std::process::ExitCode;

use salad::Error;
use salad::internal::{Course, Device, Lessons, exit_status};

fn main() -> ExitCode {
    exit_status(salad::internal::course(std::env::args_os().skip(1)).and_then(|course| train(&course))).into()
}

fn train(course: &Course) -> Result<u8, Error> {
    let device = match course.recipe.device {
        Device::Cpu => tch::Device::Cpu,
        Device::Cuda if !tch::Cuda::is_available() => {
            return Err(Error::bad_input(
                "--device cuda: libtorch finds no GPU. The libtorch that scripts/train sets up has no CUDA; set \
                 LIBTORCH to a CUDA build of libtorch 2.15.0 and run scripts/train again, or use --device cpu",
            ));
        }
        _ => tch::Device::cuda_if_available(),
    };
    // The matrices are too small for libtorch's own threads to pay, and its sums would depend on their number.
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(course.threads()).start_handler(|_| tch::set_num_threads(1));
    let threads = threads.build().map_err(|cause| Error::failure(format!("cannot start the threads: {cause}")))?;
    match &course.lessons {
        Lessons::Tricks(lessons) => threads.install(|| training::run(course, lessons, device)),
        Lessons::Master(lessons) => threads.install(|| training::run(course, lessons, device)),
        Lessons::Solo(lessons) => threads.install(|| training::run(course, lessons, device)),
    }
}
