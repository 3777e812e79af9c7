//! Every name in a script, and the local that it means, if any.
//!
//! A local is visible over one range of the text, so what a name means depends only on its place.
//! That also serves for a name in a statement that did not parse, and for one yet to be typed.
//! [`parsed`] finds the ranges as the resolver does, which a test holds it to. [`unparsed`] guesses
//! them from the tokens of the rest.

mod parsed;
mod unparsed;

use std::ops::Range;

use foldhash::HashMap;

use crate::sorted::CompactSort;
use crate::syntax::Parse;

#[derive(Default)]
pub struct Names {
    /// In order of their places.
    pub mentions: Vec<Mention>,
    pub locals: Vec<Local>,
    /// The names that follow a dot or are keys of a record.
    pub fields: Vec<Range<usize>>,
}

pub struct Mention {
    pub range: Range<usize>,
    pub usage: Usage,
    /// Where the name of its local is declared. `None` for a global or a built-in.
    pub local: Option<usize>,
}

pub enum Usage {
    Read,
    /// With at least one argument.
    Call,
    /// `x += e` or `x[i] set e`.
    Update,
    /// A key of the settings of a `sweep`.
    Pin,
    Bind(Binding),
}

/// What gives a name a whole new value.
pub struct Binding {
    pub form: Form,
    /// The expression that does so.
    pub whole: Range<usize>,
    /// The keys of the value, if it is a record or an array of them that is written out.
    pub fields: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// `set`, of what is plainly not a function.
    Data,
    /// `set`, of anything else.
    Value,
    /// `gets` without parameters.
    Definition,
    /// With its parameters, as they are typed.
    Function(Vec<String>),
    Parameter,
    LoopVariable,
}

pub struct Local {
    pub name: Range<usize>,
    pub visible: Range<usize>,
}

impl Mention {
    pub fn binding(&self) -> Option<&Binding> {
        if let Usage::Bind(binding) = &self.usage { Some(binding) } else { None }
    }

    pub fn is_write(&self) -> bool {
        matches!(self.usage, Usage::Bind(_) | Usage::Update)
    }
}

impl Binding {
    fn new(form: Form, whole: Range<usize>) -> Self {
        Self { form, whole, fields: Vec::new() }
    }
}

impl Names {
    pub fn of(text: &str, parse: &Parse) -> Self {
        let mut names = Self::default();
        parsed::gather(text, &parse.statements, &mut names);
        if !parse.errors.is_empty() {
            unparsed::gather(text, parse, &mut names);
        }
        names.mentions.sort_compact_by_key(|mention| mention.range.start);
        names.locals.sort_compact_by_key(|local| local.visible.start);
        names.resolve(text);
        names
    }

    fn resolve(&mut self, text: &str) {
        let mut waiting = self.locals.iter().peekable();
        // For each name, the locals that have become visible, innermost last.
        let mut revealed: HashMap<&str, Vec<&Local>> = HashMap::default();
        for mention in &mut self.mentions {
            let at = mention.range.start;
            while let Some(local) = waiting.next_if(|local| local.visible.start <= at) {
                revealed.entry(&text[local.name.clone()]).or_default().push(local);
            }
            if mention.local == Some(GLOBAL) {
                mention.local = None;
            } else if let (None, Some(locals)) =
                (mention.local, revealed.get_mut(&text[mention.range.clone()]))
            {
                while locals.pop_if(|local| local.visible.end <= at).is_some() {}
                mention.local = locals.last().map(|local| local.name.start);
            }
        }
    }

    /// The mention that a cursor at `offset` is on or just after.
    pub fn mention_at(&self, offset: usize) -> Option<&Mention> {
        let after = self.mentions.partition_point(|mention| mention.range.start <= offset);
        self.mentions[..after].last().filter(|mention| offset <= mention.range.end)
    }

    pub fn mentions_within(&self, range: &Range<usize>) -> &[Mention] {
        &self.mentions[self.mentions_before(range.start)..self.mentions_before(range.end)]
    }

    /// How many start before `offset`, which is the number of one that starts there.
    pub fn mentions_before(&self, offset: usize) -> usize {
        self.mentions.partition_point(|mention| mention.range.start < offset)
    }

    /// The locals that a name typed at `offset` could mean, innermost first.
    pub fn visible_at(&self, offset: usize) -> impl Iterator<Item = &Local> {
        let is_visible =
            move |local: &&Local| (local.visible.start..=local.visible.end).contains(&offset);
        self.locals.iter().rev().filter(is_visible)
    }

    /// Adds a mention whose meaning depends on the locals around it.
    fn mention(&mut self, range: Range<usize>, usage: Usage) {
        self.mentions.push(Mention { range, usage, local: None });
    }

    /// Adds a mention that no local can hide.
    fn mention_global(&mut self, range: Range<usize>, usage: Usage) {
        self.mentions.push(Mention { range, usage, local: Some(GLOBAL) });
    }

    fn declare(&mut self, name: Range<usize>, binding: Binding, visible: Range<usize>) {
        let (usage, local) = (Usage::Bind(binding), Some(name.start));
        self.mentions.push(Mention { range: name.clone(), usage, local });
        self.locals.push(Local { name, visible });
    }
}

/// Until names are resolved, marks a mention that is of a global whatever is in scope.
const GLOBAL: usize = usize::MAX;
