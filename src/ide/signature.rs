//! The parameters of the call that is being typed.

use std::ops::Range;

use super::analysis::{Analysis, ROOT, Symbol};
use super::describe::Description;
use super::names::Form;
use crate::builtins::Builtin;
use crate::syntax::{Kind, Place};

#[derive(Debug)]
pub struct Signature {
    pub description: Description,
    /// Where each parameter is in the description's code.
    pub parameters: Vec<Range<usize>>,
    /// The one that the cursor is at, unless there are too many arguments.
    pub active: Option<usize>,
}

impl Analysis {
    pub fn signature(&self, offset: usize) -> Option<Signature> {
        let (name, mut position) = enclosing_call(self.root().token_before(offset)?)?;
        let mut first = name;
        let symbol = match self.member(name) {
            Some(builtin) => {
                first = name.previous().previous();
                Symbol::Builtin(builtin)
            }
            None => {
                let range = name.token().range();
                let mention = self.root().names.mention_at(range.start)?;
                if mention.range != range || mention.binding().is_some() {
                    return None;
                }
                self.symbol(ROOT, mention)
            }
        };
        position += usize::from(first.previous().kind() == Kind::Pipe);

        // With nothing yet in its parentheses, the name may have been taken for a variable's.
        let own = self.defining_sites(symbol).into_iter().find_map(|site| {
            let Form::Function(params) = &self.mention(site).binding()?.form else { return None };
            Some((self.describe_site(site)?, params.iter().map(String::as_str).collect()))
        });
        let builtin =
            if let Symbol::Builtin(it) = symbol { Some(it) } else { self.builtin(name.typed()) };
        let (description, params): (_, Vec<&str>) =
            own.or_else(|| builtin.map(|it| (Description::of_builtin(it), parameters_of(it))))?;

        let mut start = name.typed().len() + "(".len();
        let places = params.iter().map(|param| {
            let range = start..start + param.len();
            start = range.end + ", ".len();
            range
        });
        let rest = params.iter().position(|param| *param == "…");
        let active = Some(position).filter(|position| *position < params.len()).or(rest);
        Some(Signature { description, parameters: places.collect(), active })
    }
}

fn parameters_of(builtin: &Builtin) -> Vec<&'static str> {
    let list = builtin.signature[builtin.name.len()..].trim_matches(['(', ')']);
    list.split(", ").filter(|param| !param.is_empty()).collect()
}

/// The name of the innermost call that is still open after the token `last`, and the position of
/// the argument there.
pub(super) fn enclosing_call(last: Place) -> Option<(Place, usize)> {
    let (mut at, mut commas) = (last, 0);
    loop {
        match at.kind() {
            Kind::OpenParen if at.previous().kind() == Kind::Name => {
                return Some((at.previous(), commas));
            }
            Kind::OpenBlock | Kind::End => return None,
            kind if kind.opens() => commas = 0,
            kind if kind.closes() => at = at.partner(),
            kind if kind.separates_statements() => return None,
            kind => commas += usize::from(kind == Kind::Comma),
        }
        at = at.previous();
    }
}
