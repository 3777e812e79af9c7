//! Using machine code again for a study that differs from the last only in its constants, as the
//! rows of a sweep do. The constants that have been seen to vary are read from a table.

use std::cell::RefCell;
use std::sync::Arc;

use super::emit;
use super::flat::{Function, Operand};
use super::native::MachineCode;
use super::optimise::optimise;
use super::runtime::Image;
use super::word::{self, MOST_SETTINGS, SETTINGS};
use crate::sorted::SortedSet;

/// So many studies are remembered, since a row may have several, or several shapes.
const REMEMBERED: usize = 4;

struct Template {
    /// With every constant zero.
    outline: Vec<Option<Function>>,
    constants: Vec<u64>,
    /// Positions in `constants`.
    varying: SortedSet<usize>,
    code: Arc<MachineCode>,
}

thread_local! {
    static TEMPLATES: RefCell<Vec<Template>> = RefCell::default();
}

fn each_constant(functions: &mut [Option<Function>], mut visit: impl FnMut(&mut Operand, u64)) {
    for inst in functions.iter_mut().flatten().flat_map(|function| &mut function.insts) {
        inst.each_operand(&mut |operand| {
            if let Operand::Const(word) | Operand::Pointer(word) = *operand {
                visit(operand, word);
            }
        });
    }
}

/// The code for `functions`, whose settings it writes in `image`.
pub fn machine_code(
    mut functions: Vec<Option<Function>>,
    image: &mut Image,
) -> Result<Arc<MachineCode>, String> {
    let (mut outline, mut constants) = (functions.clone(), Vec::new());
    each_constant(&mut outline, |operand, word| {
        constants.push(word);
        *operand =
            if *operand == Operand::Const(word) { Operand::Const(0) } else { Operand::Pointer(0) };
    });
    let known = TEMPLATES.with_borrow_mut(|templates| {
        templates.iter().position(|it| it.outline == outline).map(|at| templates.remove(at))
    });
    let mut varying = SortedSet::new();
    if let Some(known) = &known {
        let differs =
            |at: &usize| known.varying.contains(at) || known.constants[*at] != constants[*at];
        varying = Some((0..constants.len()).filter(differs).collect())
            .filter(|varying: &SortedSet<_>| varying.len() <= MOST_SETTINGS)
            .unwrap_or_default();
    }
    let (mut at, mut address) = (0, SETTINGS);
    each_constant(&mut functions, |operand, word| {
        if varying.contains(&at) {
            image.set(address, word, matches!(operand, Operand::Pointer(_)));
            *operand = Operand::Setting(address);
            address += word::count(1);
        }
        at += 1;
    });
    let fits = |known: &Template| {
        let is_kept = |at: usize| varying.contains(&at) || known.constants[at] == constants[at];
        known.varying == varying && (0..constants.len()).all(is_kept)
    };
    let code = match known.filter(fits) {
        Some(known) => known.code,
        None => Arc::new(emit(&optimise(functions))?),
    };
    TEMPLATES.with_borrow_mut(|templates| {
        templates.insert(0, Template { outline, constants, varying, code: code.clone() });
        templates.truncate(REMEMBERED);
    });
    Ok(code)
}
