//! `pot // n`, which is a comment unless `n` is one of the script's names.

use foldhash::HashSet;

use super::survey::Survey;
use super::{Findings, Subject};
use crate::syntax::doubtful_notes;
use crate::tree::Role;

pub fn check(scripts: &[Subject], survey: &Survey, found: &mut Findings) {
    let sources = scripts.iter().filter_map(|script| Some(script.syntax.first()?.span.source));
    let text = |source| &survey.program.sources.get(source).text;
    let notes: Vec<_> = sources.flat_map(|source| doubtful_notes(text(source), source)).collect();
    if notes.is_empty() {
        return;
    }
    let locals = survey.frames.iter().flat_map(|frame| frame.locals);
    let locals: HashSet<_> = locals
        .filter(|local| local.role != Role::Temporary)
        .map(|local| (local.span.source, &*local.name))
        .collect();
    for note in notes {
        let name = &note.first_word;
        let global = survey.program.find_global(&name.text).and_then(|id| survey.global(id));
        if global.is_some() || locals.contains(&(name.span.source, &name.text)) {
            found.error(|| note.error);
        }
    }
}
