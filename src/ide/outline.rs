//! The definitions and variables of a script, as a tree.

use std::ops::Range;

use super::analysis::{Analysis, ROOT, Site};
use super::describe::{Description, Sort};

#[derive(Debug)]
pub struct Heading {
    pub name: Range<usize>,
    pub whole: Range<usize>,
    pub description: Description,
    /// The definitions inside it.
    pub inner: Vec<Heading>,
}

/// Definitions that are nested more deeply are listed side by side.
const DEPTH: usize = 8;

impl Analysis {
    /// Every definition, and the first statement at the top level that sets each variable.
    pub fn outline(&self) -> Vec<Heading> {
        let (root, mut outline) = (self.root(), Vec::new());
        let mut listed = foldhash::HashSet::default();
        for (index, mention) in root.names.mentions.iter().enumerate() {
            let site = Site { document: ROOT, index };
            let Some(binding) = mention.binding().filter(|_| mention.local.is_none()) else {
                continue;
            };
            let Some(description) = self.describe_site(site) else { continue };
            if description.sort == Sort::Variable
                && !(self.is_statement(site) && listed.insert(root.name_of(mention)))
            {
                continue;
            }
            let (name, whole) = (mention.range.clone(), binding.whole.clone());
            place(Heading { name, whole, description, inner: Vec::new() }, &mut outline, DEPTH);
        }
        outline
    }
}

fn place(heading: Heading, siblings: &mut Vec<Heading>, room: usize) {
    match siblings.last_mut() {
        Some(last)
            if room > 0
                && last.whole.start < heading.whole.start
                && heading.whole.end <= last.whole.end =>
        {
            place(heading, &mut last.inner, room - 1);
        }
        _ => siblings.push(heading),
    }
}
