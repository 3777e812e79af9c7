//! Embedding gelt in a Rust program: `cargo run --example embed`.

use gelt::{Error, Interpreter};

fn main() -> Result<(), Error> {
    let mut gelt = Interpreter::with_seed(7);

    // Definitions and variables last from one call to the next.
    gelt.eval("attack(armour) gets if d20 + 5 >= armour { 2d6 } else { 0 }")?;
    for armour in [10, 15, 20] {
        let mean = gelt.eval(&format!("mean(exact(attack({armour})))"))?;
        println!("armour {armour}: {mean} damage on average");
    }

    // Values can be taken apart.
    let counts = gelt.eval("tally(simulate(1000, attack(20)))")?;
    for (damage, count) in counts.entries().unwrap_or_default() {
        let bar = "#".repeat(count.as_i64().unwrap_or_default() as usize / 10);
        println!("{:>2} {bar}", damage.to_string());
    }

    // A transcript is what the command would have printed.
    print!("{}", gelt.transcript("3 # attack(12)")?);

    // An error shows its place, and leaves the variables as they were.
    if let Err(error) = gelt.eval("atack(12)") {
        print!("{error}");
    }
    Ok(())
}
