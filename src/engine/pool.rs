//! Spreads a batch over the processor's cores, so that compiling, drawing and encoding overlap.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use super::{Engine, Observer};
use crate::shader::{Compiler, STACK_BYTES};

const MAX_THREADS: usize = 8;

pub struct Pool {
    first: Engine,
    others: Vec<OnceLock<Engine>>,
    observer: Observer,
}

impl Pool {
    pub fn new(compiler: Compiler, observer: Observer) -> Self {
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        let first = Engine::new(Arc::new(compiler), None).observed_by(observer.clone());
        Self { first, others: (1..threads).map(|_| OnceLock::new()).collect(), observer }
    }

    /// The engine for single jobs.
    pub fn engine(&self) -> &Engine {
        &self.first
    }

    /// Does `work` for every item, and returns the results in the items' order.
    pub fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&Engine, &I) -> T + Sync) -> Vec<T> {
        let next = AtomicUsize::new(0);
        let take_turns = &|engine: &Engine| {
            let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
            std::iter::from_fn(claim).map(|index| (index, work(engine, &items[index]))).collect::<Vec<_>>()
        };
        let another = || {
            let shared = self.first.gpu().ok().filter(|gpu| gpu.is_shareable());
            Engine::new(self.first.compiler().clone(), shared.cloned()).observed_by(self.observer.clone())
        };
        let mut results = thread::scope(|scope| {
            let start = |slot| {
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, move || take_turns(OnceLock::get_or_init(slot, another)))
            };
            let helpers: Vec<_> = self.others.iter().take(items.len().saturating_sub(1)).flat_map(start).collect();
            let mut results = take_turns(&self.first);
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        results.sort_unstable_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }
}
