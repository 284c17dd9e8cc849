//! The trainer behind `salad train`.
//!
//! Training goes in rounds. A round plays a few batches of games with the current model. Then each head of the model,
//! which is the network for one kind of decision, learns from its own decisions. Playing and learning are both spread
//! over threads, and the number of threads changes no result.

mod checkpoint;
mod credit;
mod dead_units;
mod decks;
mod events;
mod learner;
mod lessons;
mod loss;
mod network;
mod optimiser;
mod play;
mod progress;
mod record;
mod samples;
mod training;

use std::process::ExitCode;

use salad::Error;
use salad::internal::{Device, TrainPlan, exit_status, for_game};

fn main() -> ExitCode {
    exit_status(salad::internal::train_plan(std::env::args_os().skip(1)).and_then(|plan| train(&plan))).into()
}

fn train(plan: &TrainPlan) -> Result<u8, Error> {
    let device = match plan.recipe.device {
        Device::Cpu => tch::Device::Cpu,
        Device::Cuda if !tch::Cuda::is_available() => {
            return Err(Error::bad_input(
                "--device cuda: libtorch finds no GPU. The libtorch that scripts/train sets up has no CUDA; set \
                 LIBTORCH to a CUDA build of libtorch 2.15.0 and run scripts/train again, or use --device cpu",
            ));
        }
        _ => tch::Device::cuda_if_available(),
    };
    // libtorch gets one thread. The matrices are too small to gain from more, and its sums would depend on their
    // number.
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(plan.threads()).start_handler(|_| tch::set_num_threads(1));
    let threads = threads.build().map_err(|cause| Error::failed(cause).within("cannot start the threads"))?;
    for_game!(Some(plan.game()), G => threads.install(|| training::run::<G>(plan, device)))
}
