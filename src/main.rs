#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let mut gelt = gelt::Interpreter::with_seed(1);
    for arg in std::env::args().skip(1) {
        let result = gelt.transcript(&std::fs::read_to_string(&arg).unwrap_or(arg));
        gelt.take_warnings().iter().for_each(|warning| eprint!("{warning}"));
        match result {
            Ok(output) => print!("{output}"),
            Err(error) => eprint!("{}{error}", gelt.take_output()),
        }
    }
}
