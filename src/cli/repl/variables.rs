//! The list that `:vars` shows.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::tame;
use crate::sorted::CompactSort;
use crate::tree::{Program, UnitKind};
use crate::value::{CodeId, Value};
use crate::world::{GlobalId, World};

/// Characters of a definition that are shown.
const DEFINITION_CHARS: usize = 60;

/// A longer name does not push the others' values across.
const ALIGNED_COLUMNS: usize = 24;

pub fn list(program: &Program, world: &World) -> String {
    let mut rows = Vec::new();
    for (name, value) in program.variables(world) {
        let Some(id) = program.find_global(name) else { continue };
        if id != GlobalId::LOG || value.as_str() != Some("") {
            let (name, shown) =
                definition(id, value, program).unwrap_or_else(|| (name.into(), value.brief()));
            rows.push((name, shown, if world.is_pinned(id) { "  (pinned)" } else { "" }));
        }
    }
    rows.sort_compact();
    let widths = rows.iter().map(|(name, ..)| name.width());
    let width = widths.filter(|width| *width <= ALIGNED_COLUMNS).max().unwrap_or_default();
    let mut page = String::new();
    for (name, shown, remark) in &rows {
        let gap = " ".repeat(width.saturating_sub(name.width()));
        let _ = writeln!(page, "{name}{gap} ← {shown}{remark}");
    }
    if rows.is_empty() { "nothing is set yet\n".into() } else { page }
}

/// The two sides of the `gets` that gave the global its value, if one did.
fn definition(global: GlobalId, value: &Value, program: &Program) -> Option<(String, String)> {
    let (Value::Quote(closure) | Value::Function(closure)) = value else { return None };
    let CodeId::Unit(unit) = closure.code else { return None };
    let unit = Some(program.unit(unit)).filter(|unit| unit.kind == UnitKind::Definition(global))?;
    let words: Vec<&str> = program.sources.text(unit.body.span).split_whitespace().collect();
    let name = unit.signature().trim_end_matches("()").to_owned();
    Some((name, tame(&words.join(" "), DEFINITION_CHARS)))
}
