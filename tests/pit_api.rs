//! Pit through the library, where a test can carry on after an error and can count allocations.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use gelt::Interpreter;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes to `System` unchanged, and the counter itself never allocates.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn ticks_and_deals_allocate_nothing() {
    let allocations = |target: u32| {
        let code = format!(
            r#"pit.game({{target: {target:5}, rules: "table",
                strategies: ["random", "bear_first", "high_value", "careful", "smart"]}}).ticks"#
        );
        let mut gelt = Interpreter::with_seed(1);
        let before = ALLOCATIONS.get();
        let ticks = gelt.eval(&code).unwrap();
        (ALLOCATIONS.get() - before, ticks.to_string().parse::<u64>().unwrap())
    };
    // The first run also fills the tables that are built once.
    let [_, (for_short, short), (for_long, long)] = [100, 100, 20_000].map(allocations);
    assert!(long > short + 10_000 && for_short > 0);
    assert_eq!(for_long, for_short);
}

#[test]
fn a_failed_command_leaves_the_game_as_it_was() {
    let cases = [
        ("setup", "setup({players: 9})"),
        (r#"setup({strategies: {3: v -> if[v.tick < 2, [], ["hay"]]}}); step; step"#, "step"),
        (r#"setup({strategies: {3: v -> if[v.tick < 2, [], ["hay"]]}})"#, "play"),
        ("setup({strategies: {3: v -> { setup; 0 }}})", "analyze"),
        ("setup({max_ticks: 3}); step", "one_round"),
    ];
    for (start, failing) in cases {
        let mut gelt = Interpreter::with_seed(1);
        let before = gelt.eval(&format!("use pit; {start}; state")).unwrap().to_string();
        assert!(gelt.eval(failing).is_err(), "{failing}");
        assert_eq!(gelt.eval("state").unwrap().to_string(), before, "{failing}");
    }
}
