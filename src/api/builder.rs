//! Choosing what an interpreter may reach, and how much it may take.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::Interpreter;
use super::embed::{Clock, Console, Files, Poll};
use super::monitor::Monitor;
use crate::diagnostic::{self, Diagnostic, Sources};
use crate::eval::Settings;
use crate::host::{self, Channel, Screen};
use crate::interpreter::Runner;
use crate::{chance, limits};

/// Makes an [`Interpreter`]. This one is fit for scripts from strangers:
///
/// ```
/// use gelt::{ErrorKind, Interpreter, embed::NoFiles};
/// use std::time::Duration;
///
/// let mut gelt = Interpreter::builder()
///     .files(NoFiles)
///     .time_limit(Duration::from_millis(200))
///     .memory_limit(100 << 20)
///     .build();
///
/// assert!(gelt.eval(r#"load("secrets.txt")"#).is_err());
/// assert_eq!(gelt.eval("while true { d6 }").unwrap_err().kind(), ErrorKind::Timeout);
/// assert_eq!(gelt.eval("1e8 # d6").unwrap_err().kind(), ErrorKind::Memory);
/// ```
#[must_use]
#[derive(Default)]
pub struct Builder {
    seed: Option<u64>,
    files: Option<Arc<dyn Files>>,
    console: Option<Box<dyn Console>>,
    monitor: Monitor,
    settings: Settings,
    call_depth: Option<usize>,
}

impl Builder {
    /// Makes the same draws as `gelt --seed`. Without the `os` feature there may be nothing to draw
    /// a seed from, so give one.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// What `use`, `load` and `save` reach. The default is the disk with the `os` feature, and
    /// [`NoFiles`](super::embed::NoFiles) without it.
    pub fn files(self, files: impl Files + 'static) -> Self {
        Self { files: Some(Arc::new(files)), ..self }
    }

    /// Where output goes and answers come from. By default output waits for
    /// [`Interpreter::take_output`].
    pub fn console(self, console: impl Console + 'static) -> Self {
        Self { console: Some(Box::new(console)), ..self }
    }

    /// What the time limit is measured by. The default is the system's with the `os` feature.
    pub fn clock(mut self, clock: impl Clock + 'static) -> Self {
        self.monitor.clock = Some(Box::new(clock));
        self
    }

    /// What can stop a script, and measure its memory.
    pub fn poll(mut self, poll: impl Poll + 'static) -> Self {
        self.monitor.poll = Some(Box::new(poll));
        self
    }

    /// How long each script may run.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.monitor.time_limit = Some(limit);
        self
    }

    /// About how many bytes each script may add to the memory in use. What earlier scripts left in
    /// variables does not count.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.monitor.memory_limit = Some(bytes);
        self
    }

    /// How many calls may run at once, at most the default of 20,000. Lower it for WebAssembly,
    /// whose own stack cannot grow.
    pub fn call_depth(mut self, calls: usize) -> Self {
        self.call_depth = Some(calls);
        self
    }

    /// How many threads may simulate. The default is one for each core. Without the `os` feature
    /// there is only the caller's.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = Some(threads.clamp(1, limits::THREADS.into()));
        self
    }

    /// The interpreter.
    ///
    /// # Panics
    ///
    /// If there is a time limit but no clock, which needs the `os` feature to be off.
    pub fn build(self) -> Interpreter {
        self.build_for(cfg!(feature = "os"))
    }

    pub(super) fn build_for(mut self, has_threads: bool) -> Interpreter {
        #[cfg(feature = "os")]
        let files = {
            let start = std::time::Instant::now();
            self.monitor.clock.get_or_insert_with(|| Box::new(move || start.elapsed()));
            self.files.unwrap_or_else(|| Arc::new(crate::interpreter::Disk))
        };
        #[cfg(not(feature = "os"))]
        let files = self.files.unwrap_or_else(|| Arc::new(super::embed::NoFiles));
        let Monitor { clock, time_limit, .. } = &self.monitor;
        assert!(clock.is_some() || time_limit.is_none(), "a time limit needs a clock");
        if !has_threads {
            self.settings.threads = Some(1);
        }
        let captured = Rc::<RefCell<Captured>>::default();
        let console = Box::new(Adapter { console: self.console, captured: captured.clone() });
        let mut runner = Runner::new(self.seed.unwrap_or_else(chance::fresh_seed), console, files);
        let monitor = Arc::new(self.monitor);
        runner.machine.shared.guard = monitor.guard(has_threads);
        runner.guard().set_call_depth(self.call_depth.unwrap_or(limits::CALL_DEPTH));
        runner.machine.shared.settings = self.settings;
        Interpreter { runner, captured, monitor, has_threads }
    }
}

#[derive(Default)]
pub struct Captured {
    pub output: String,
    pub warnings: Vec<String>,
}

/// The embedder's console, with what it does not take kept for later.
struct Adapter {
    console: Option<Box<dyn Console>>,
    captured: Rc<RefCell<Captured>>,
}

impl host::Console for Adapter {
    fn write(&mut self, _: Channel, text: &str) -> io::Result<()> {
        if let Some(console) = &mut self.console {
            return console.print(text);
        }
        self.captured.borrow_mut().output.push_str(text);
        Ok(())
    }

    fn report(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        let warning = diagnostic::render(diagnostic, sources, false);
        if !self.console.as_mut().is_some_and(|console| console.warn(&warning)) {
            self.captured.borrow_mut().warnings.push(warning);
        }
    }

    fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.console.as_mut().map_or(Ok(None), |console| console.ask(prompt))
    }

    fn screen(&self) -> Screen {
        Screen { width: self.console.as_ref().and_then(|it| it.width()), ..Screen::default() }
    }
}
