//! Sharing chunks of trials among threads.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use super::{Job, Results, Worker};
use crate::chance::Chance;
use crate::diagnostic::Result;
use crate::eval::{Machine, Surroundings};
use crate::guard::Alarm;
use crate::host::{Nobody, Progress};
use crate::limits::STACK_SEGMENT_BYTES;
use crate::sorted::SortedMap;
use crate::value::{Datum, Value};
use crate::world::{SentWorld, World};

/// How often the gathering thread looks for Ctrl-C while no chunk comes.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// A chunk's index, and its results with their counts.
type Parcel = (u64, Result<Vec<(Datum, u64)>>);

/// How many threads are to run `job`, or `None` if the calling thread is to run it alone.
pub(super) fn count(m: &Machine, job: &Job) -> Option<usize> {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let most =
        if cfg!(feature = "os") { m.shared.settings.threads.unwrap_or_else(cores) } else { 1 };
    let has_chunk = |index: &usize| job.chunk(*index as u64).is_some();
    Some((0..most).take_while(has_chunk).count()).filter(|count| *count > 1)
}

/// What a thread rebuilds its own machine from.
struct Snapshot {
    shared: Surroundings,
    world: SentWorld,
    frame: Vec<Datum>,
}

pub(super) fn run(m: &mut Machine, job: &Job, threads: usize, results: &mut Results) -> Result<()> {
    // The workers have an alarm of their own, so that an error in one trial can stop the others.
    let guard = m.shared.guard.for_workers();
    let is_used = |id| job.reach.reads.contains(&id) || job.reach.writes.contains(&id);
    let snapshot = Snapshot {
        shared: Surroundings { guard: guard.clone(), ..m.shared.clone() },
        world: m.world.to_send(is_used),
        frame: m.frame().iter().map(Datum::from).collect(),
    };
    let next_chunk = AtomicU64::new(0);
    let (sender, receiver) = mpsc::sync_channel(threads);
    thread::scope(|scope| {
        let (snapshot, next_chunk) = (&snapshot, &next_chunk);
        let spawn = |sender| {
            thread::Builder::new().stack_size(STACK_SEGMENT_BYTES).spawn_scoped(scope, move || {
                snapshot.shared.guard.enter(|| work(snapshot, job, next_chunk, &sender))
            })
        };
        // However many could be started, the results are the same.
        let workers: Vec<_> =
            vec![sender; threads].into_iter().map_while(|it| spawn(it).ok()).collect();
        if workers.is_empty() {
            return super::run_here(m, job, true, results);
        }
        let gathered = gather(m, job, receiver, results);
        guard.raise(Alarm::Interrupt);
        // The end of the scope would not wait for their stacks to be freed.
        for worker in workers {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        gathered
    })
}

fn work(snapshot: &Snapshot, job: &Job, next_chunk: &AtomicU64, sender: &SyncSender<Parcel>) {
    let (shared, world) = (snapshot.shared.clone(), World::from(&snapshot.world));
    let mut machine = Machine::new(shared, world, Chance::seeded(0), Box::new(Nobody));
    machine.in_study = true;
    let frame = snapshot.frame.iter().map(Value::from).collect();
    machine.in_frame(frame, snapshot.frame.len(), |m| {
        Worker::with(m, job, |worker| {
            loop {
                let index = next_chunk.fetch_add(1, Relaxed);
                let Some(chunk) = job.chunk(index) else { return };
                let results = worker.run(chunk).map(|harvest| {
                    harvest.into_iter().map(|(value, times)| (Datum::from(&value), times)).collect()
                });
                let has_failed = results.is_err();
                if sender.send((index, results)).is_err() || has_failed {
                    return;
                }
            }
        })
    });
}

/// Takes the chunks in order, as they come.
fn gather(
    m: &mut Machine,
    job: &Job,
    parcels: Receiver<Parcel>,
    results: &mut Results,
) -> Result<()> {
    let (mut early, mut awaited) = (SortedMap::new(), 0);
    loop {
        m.shared.guard.check()?;
        match parcels.recv_timeout(POLL_INTERVAL) {
            Ok((index, chunk)) => early.extend([(index, chunk)]),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        while let Some(chunk) = early.remove(&awaited) {
            chunk?.iter().try_for_each(|(datum, times)| results.add(datum.into(), *times))?;
            awaited += 1;
        }
        let done = job.chunk(awaited).map_or(job.trials, |chunk| chunk.start);
        m.console.progress(Progress::Trials { done, total: job.trials });
    }
}
