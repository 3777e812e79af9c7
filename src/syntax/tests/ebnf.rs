//! Reads `grammar/gelt.ebnf`, and writes random scripts by it.

use std::collections::{BTreeMap, BTreeSet};

use chumsky::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

const GRAMMAR: &str = include_str!("../../../grammar/gelt.ebnf");

#[derive(Debug)]
pub enum Term {
    Text(&'static str),
    Described(&'static str),
    Rule(&'static str),
    /// The `~`.
    NoSpace,
    Sequence(Vec<Term>),
    /// The first is the simplest, and ends a recursion.
    Choice(Vec<Term>),
    Optional(Box<Term>),
    Repeated(Box<Term>),
}

pub type Rules = BTreeMap<&'static str, Term>;

pub fn rules() -> Rules {
    let comment = just::<_, _, extra::Err<Rich<char>>>("(*")
        .then(any().and_is(just("*)").not()).repeated())
        .then(just("*)"));
    let space = comment.padded().repeated().padded();
    let between = |mark| none_of(mark).repeated().to_slice().padded_by(just(mark));
    let choices = recursive(|choices| {
        let inside = |open, close| choices.clone().delimited_by(just(open), just(close));
        let term = choice((
            between('"').or(between('\'')).map(Term::Text),
            between('?').map(|words: &str| Term::Described(words.trim())),
            text::ident().map(Term::Rule),
            just('~').map(|_| Term::NoSpace),
            inside('(', ')'),
            inside('[', ']').map(|term| Term::Optional(Box::new(term))),
            inside('{', '}').map(|term| Term::Repeated(Box::new(term))),
        ));
        let sequence = term.padded().repeated().at_least(1).collect().map(Term::Sequence);
        sequence.separated_by(just('|')).at_least(1).collect().map(Term::Choice).boxed()
    });
    let rule = text::ident().then_ignore(just('=').padded()).then(choices).then_ignore(just(';'));
    rule.padded_by(space).repeated().collect().parse(GRAMMAR).unwrap()
}

impl Term {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Term)) {
        visit(self);
        match self {
            Self::Sequence(terms) | Self::Choice(terms) => terms.iter().for_each(|t| t.walk(visit)),
            Self::Optional(term) | Self::Repeated(term) => term.walk(visit),
            _ => {}
        }
    }
}

pub struct Writer<'a> {
    rules: &'a Rules,
    random: Xoshiro256PlusPlus,
    script: String,
    no_space: bool,
    /// The holes of texts that are open, in which a line cannot end.
    holes: usize,
    /// When these run out, every choice is the simplest.
    whims_left: u32,
    /// Every term that has been written.
    pub used: BTreeSet<*const Term>,
}

impl<'a> Writer<'a> {
    pub fn new(rules: &'a Rules, seed: u64) -> Self {
        let (script, used) = Default::default();
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { rules, random, script, no_space: false, holes: 0, whims_left: 0, used }
    }

    pub fn script(&mut self) -> String {
        self.whims_left = 60;
        self.write(&self.rules["script"], 1);
        std::mem::take(&mut self.script)
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    /// Whether to do more than the simplest thing. Deep in the grammar, that is rarer.
    fn has_whim(&mut self, depth: usize) -> bool {
        let has_whim =
            self.whims_left > 0 && self.below(12 + depth) < if depth == 1 { 11 } else { 5 };
        self.whims_left -= u32::from(has_whim);
        has_whim
    }

    fn write(&mut self, term: &'a Term, depth: usize) {
        self.used.insert(term);
        match term {
            Term::Text(text) => self.emit(text),
            Term::Described("line ending") if self.holes > 0 => self.emit(";"),
            Term::Rule(name @ "hole") => {
                self.holes += 1;
                self.write(&self.rules[name], 20);
                self.holes -= 1;
            }
            Term::Described(words) => self.emit(&example(words, self.script.len())),
            // A word does not recurse, so it can be as varied at any depth.
            Term::Rule(name @ ("number" | "dice" | "text")) => self.write(&self.rules[name], 2),
            Term::Rule(name) => self.write(&self.rules[name], depth + 1),
            Term::NoSpace => self.no_space = true,
            Term::Sequence(terms) => terms.iter().for_each(|term| self.write(term, depth)),
            Term::Choice(terms) => {
                let is_free = terms.len() > 2 && self.whims_left > 0;
                let is_varied = terms.len() > 1 && (self.has_whim(depth) || is_free);
                let chosen = if is_varied { self.below(terms.len()) } else { 0 };
                self.write(&terms[chosen], depth);
            }
            Term::Optional(_) | Term::Repeated(_) if !self.has_whim(depth) => {}
            Term::Optional(term) => self.write(term, depth),
            Term::Repeated(term) => (0..=self.below(4) / 3).for_each(|_| self.write(term, depth)),
        }
    }

    fn emit(&mut self, text: &str) {
        if !std::mem::take(&mut self.no_space) {
            self.script.push(' ');
        }
        self.script += text;
    }
}

/// Something that fits the description, and varies with `salt`.
fn example(description: &str, salt: usize) -> String {
    let pick = |examples: [&str; 3]| examples[salt % 3].to_owned();
    match description.split(' ').next() {
        Some("line") => pick(["\n", "\r\n", "\r"]),
        Some("Unicode") => format!("{}{salt}", pick(["x", "_d", "נ"])),
        Some("any") => pick([" / ", "♠", "{"]),
        Some("hexadecimal") => pick(["0", "2660", "1F3B2"]),
        _ => panic!("no example of: {description}"),
    }
}
