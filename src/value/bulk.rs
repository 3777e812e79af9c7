//! How large and deep a value is, kept up to date so that limits cost nothing to check.

use super::Value;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{DATA_NESTING, VALUE_ITEMS};

/// Bytes of text or of digits that take about as long to read as one item.
const BYTES_PER_ITEM: usize = 64;

/// The measure of a container. After a part is removed, `depth` and `has_code` may overstate.
#[derive(Clone, Copy)]
pub(super) struct Bulk {
    items: u64,
    depth: u32,
    has_code: bool,
}

impl Bulk {
    pub(super) const EMPTY: Self = Self { items: 1, depth: 1, has_code: false };

    pub(super) fn items(self) -> u64 {
        self.items
    }

    pub(super) fn of<'a>(parts: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut bulk = Self::EMPTY;
        parts.into_iter().for_each(|part| bulk.add(part));
        bulk
    }

    #[inline]
    pub(super) fn add(&mut self, part: &Value) {
        if part.is_inline() {
            self.items += 1;
            return;
        }
        let part = part.bulk();
        self.items += part.items;
        self.depth = self.depth.max(part.depth + 1);
        self.has_code |= part.has_code;
    }

    #[inline]
    pub(super) fn remove(&mut self, part: &Value) {
        self.items -= if part.is_inline() { 1 } else { part.bulk().items };
    }

    /// Checks the limits on a container of `parts`, which are read only if it seems too deep.
    #[inline]
    pub(super) fn check<'a>(&mut self, parts: impl IntoIterator<Item = &'a Value>) -> Result<()> {
        if self.depth > DATA_NESTING {
            self.depth = true_depth(parts);
            if self.depth > DATA_NESTING {
                return Err(too_deep());
            }
        }
        check_items(self.items)
    }
}

pub(super) fn check_items(items: u64) -> Result<()> {
    if items <= VALUE_ITEMS {
        return Ok(());
    }
    Err(Diagnostic::limit(format!("this value would hold more than {VALUE_ITEMS} items"))
        .hint("look for a value that keeps growing; results given straight to `freq`, `sum` or `mean` are not stored"))
}

#[cold]
fn too_deep() -> Diagnostic {
    Diagnostic::limit(format!("this value would be nested more than {DATA_NESTING} deep"))
        .hint("to make an array longer, write `append(a, x)` and not `[a, x]`")
}

#[cold]
fn true_depth<'a>(parts: impl IntoIterator<Item = &'a Value>) -> u32 {
    let depth_of = |part: &Value| match part {
        Value::Array(array) => true_depth(array.iter()),
        Value::Dict(dict) => true_depth(dict.keys().chain(dict.values())),
        Value::Quote(code) | Value::Function(code) => true_depth(code.captures()),
        _ => 0,
    };
    1 + parts.into_iter().map(depth_of).max().unwrap_or(0)
}

impl Value {
    fn bulk(&self) -> Bulk {
        let leaf =
            |bytes| Bulk { items: 1 + (bytes / BYTES_PER_ITEM) as u64, depth: 0, has_code: false };
        let bytes_in = |n: &dashu_int::IBig| size_of_val(n.as_sign_words().1);
        match self {
            Self::Array(array) => array.bulk(),
            Self::Dict(dict) => dict.bulk(),
            Self::Quote(code) | Self::Function(code) => Bulk { has_code: true, ..code.bulk() },
            Self::Text(text) => leaf(text.len()),
            Self::Big(n) => leaf(bytes_in(n)),
            Self::Fraction(n) => leaf(bytes_in(n.denominator().as_ibig())),
            _ => leaf(0),
        }
    }

    /// The items in it at every depth, itself included: the work of reading all of it.
    pub fn item_count(&self) -> u64 {
        self.bulk().items
    }

    /// Calls `visit` on each quote and function in it, captured ones too.
    pub fn visit_code(&self, visit: &mut impl FnMut(&super::Closure)) {
        if !self.bulk().has_code {
            return;
        }
        match self {
            Self::Array(array) => array.iter().for_each(|item| item.visit_code(visit)),
            Self::Dict(dict) => dict.values().for_each(|item| item.visit_code(visit)),
            Self::Quote(code) | Self::Function(code) => {
                visit(code);
                code.captures().iter().for_each(|item| item.visit_code(visit));
            }
            _ => {}
        }
    }

    /// Whether it holds no quote or function at any depth.
    pub fn is_data(&self) -> bool {
        let mut is_data = true;
        self.visit_code(&mut |_| is_data = false);
        is_data
    }
}
