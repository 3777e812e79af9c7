//! An embedder's limits, both with a thread to watch them and without.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::embed::{Console, Files, NoFiles, Poll};
use super::{Builder, ErrorKind, Interpreter};

const ENDLESS: [&str; 5] = [
    "while true { d6 }",
    "f(n) gets if[n < 2, n, f(n - 1) + f(n - 2)]; f(99)",
    "sum(1e12 # d6)",
    "mean(simulate(1e12, d6))",
    "simulate(1000, { t set 0; while t >= 0 { t set d6 }; t })",
];

/// A number that rises each time that it is read.
fn counter() -> impl Fn() -> usize + Send + Sync {
    let count = AtomicUsize::new(0);
    move || count.fetch_add(1, Relaxed)
}

fn assert_stops(builder: impl Fn() -> Builder, kind: ErrorKind) {
    for has_threads in [false, cfg!(feature = "os")] {
        for script in ENDLESS {
            let mut gelt = builder().build_for(has_threads);
            let error = gelt.eval(&format!("kept set 1; {script}")).unwrap_err();
            assert_eq!(error.kind(), kind, "{script}: {error}");
            assert!(!error.to_string().contains("`--"), "an embedder has no flags: {error}");
        }
    }
}

#[test]
fn the_time_limit_goes_by_the_hosts_clock() {
    let builder = || {
        let ticks = counter();
        let clock = move || Duration::from_secs(ticks() as u64);
        Interpreter::builder().clock(clock).time_limit(Duration::from_secs(4))
    };
    assert_stops(builder, ErrorKind::Timeout);
    let mut gelt = builder().build_for(false);
    gelt.eval(ENDLESS[0]).unwrap_err();
    for _ in 0..50 {
        assert_eq!(gelt.eval("1 + 1").unwrap().as_i64(), Some(2));
    }
    assert_eq!(gelt.eval(ENDLESS[0]).unwrap_err().kind(), ErrorKind::Timeout);
}

#[test]
fn polling_interrupts() {
    let builder = || {
        let polls = counter();
        Interpreter::builder().poll(move || polls() > 3)
    };
    assert_stops(builder, ErrorKind::Interrupted);
}

#[test]
fn the_memory_limit_goes_by_the_hosts_measure() {
    struct Growing<F>(F);
    impl<F: Fn() -> usize + Send + Sync> Poll for Growing<F> {
        fn memory_in_use(&self) -> Option<usize> {
            Some((100 + self.0()) << 20)
        }
    }
    let builder = || Interpreter::builder().poll(Growing(counter())).memory_limit(3 << 20);
    assert_stops(builder, ErrorKind::Memory);
}

#[test]
fn calls_go_as_deep_as_is_set() {
    let mut gelt = Interpreter::builder().call_depth(30).build();
    gelt.eval("f(n) gets if[n = 1, 1, 1 + f(n - 1)]").unwrap();
    assert_eq!(gelt.eval("f(30)").unwrap().as_i64(), Some(30));
    assert_eq!(gelt.eval("f(31)").unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn scripts_reach_only_the_hosts_files() {
    struct One;
    impl Files for One {
        fn read(&self, path: &Path, _: usize) -> io::Result<Vec<u8>> {
            let is_known = path == Path::new("rules.dsl");
            if is_known { Ok(b"prize set 7".into()) } else { Err(io::ErrorKind::NotFound.into()) }
        }
        fn write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
            Err(io::ErrorKind::PermissionDenied.into())
        }
        fn identity(&self, path: &Path) -> io::Result<PathBuf> {
            Ok(path.into())
        }
    }
    let mut gelt = Interpreter::builder().files(One).build();
    assert_eq!(gelt.eval("use \"rules.dsl\"\nprize").unwrap().as_i64(), Some(7));
    let mut gelt = Interpreter::builder().files(NoFiles).build();
    for script in [r#"use "examples/dreidel.dsl""#, r#"load("a.txt")"#, r#"save(1, "a.json")"#] {
        assert!(gelt.eval(script).unwrap_err().message().contains("no files here"), "{script}");
    }
}

#[test]
fn the_hosts_console_is_printed_to_and_asked() {
    struct Player(Rc<RefCell<String>>);
    impl Console for Player {
        fn print(&mut self, text: &str) -> io::Result<()> {
            self.0.borrow_mut().push_str(text);
            Ok(())
        }
        fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
            Ok(Some(prompt.trim().to_uppercase()))
        }
    }
    let printed = Rc::<RefCell<String>>::default();
    let mut gelt = Interpreter::builder().console(Player(printed.clone())).build();
    gelt.eval(r#"print(ask("hit")); exact(1)"#).unwrap();
    assert_eq!((printed.take(), gelt.take_output()), ("HIT\n".into(), String::new()));
    assert_eq!(gelt.take_warnings().len(), 1);
}
