//! Random programs, grown from the templates in `grammar.txt`.

use std::collections::BTreeMap;

use super::{compare, loads, no_passes};
use crate::chance::{Key, Stream};
use crate::compile::Assume;
use crate::ir::Passes;

pub fn rounds() -> u64 {
    setting("GELT_ROUNDS", 1)
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |number| number.parse().expect("it is a number"))
}

pub struct Grammar {
    templates: BTreeMap<&'static str, Vec<&'static str>>,
    stream: Stream,
}

impl Grammar {
    /// A line is a name and a colon, or one of its templates. In those, `«name»` is to be grown.
    pub fn new(text: &'static str, case: u64) -> Self {
        let stream = Stream::new(Key::from_seed(setting("GELT_SEED", 1)).trial_state(case));
        let (mut templates, mut name) = (BTreeMap::<_, Vec<_>>::new(), "");
        for line in text.lines().filter(|line| !line.is_empty()) {
            match line.strip_prefix("  ") {
                Some(template) => templates.entry(name).or_default().push(template),
                None => name = line.trim_end_matches(':'),
            }
        }
        Self { templates, stream }
    }

    pub fn grow(&mut self, name: &str, depth: u64) -> String {
        let mut choices = self.templates[name].clone();
        let stops = depth == 0 || self.stream.below(5) == 0;
        if stops && choices.iter().any(|template| !template.contains('«')) {
            choices.retain(|template| !template.contains('«'));
        }
        let template = choices[self.stream.below(choices.len() as u64) as usize];
        let mut pieces = template.split(['«', '»']).enumerate();
        let grown = pieces.by_ref().map(|(at, piece)| match at % 2 {
            0 => piece.replace('¶', "\n"),
            _ => self.grow(piece, depth.saturating_sub(1)),
        });
        grown.collect()
    }
}

#[test]
fn random_programs_agree() {
    let (mut good, mut compiled, programs) = (0, 0, 40 * rounds());
    for case in 0..programs {
        let script = Grammar::new(include_str!("grammar.txt"), case).grow("script", 4 + case % 2);
        // One that sets a captured local is refused before it runs.
        if !loads(&script) {
            continue;
        }
        let passes = if case % 3 == 0 { no_passes() } else { Passes::ALL };
        let assume = if case % 7 == 0 { Assume::Nothing } else { Assume::Usual };
        let count = compare(&script, 12, passes, assume);
        (good, compiled) = (good + count.good, compiled + count.compiled);
    }
    assert!(good >= programs * 4, "only {good} trials had a result");
    assert!(compiled * 100 >= good * 97, "only {compiled} of {good} trials ran compiled");
}
