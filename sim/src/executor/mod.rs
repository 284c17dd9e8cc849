//! Playing a plan: threads claim chunks of deals, and their results are written in order.

pub(crate) mod pool;
pub(crate) mod rows;
pub(crate) mod worker;
