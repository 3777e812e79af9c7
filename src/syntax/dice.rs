//! The meaning of dice notation that the lexer has accepted.

use super::ast::{Dice, Keep, Reroll};
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::limits::DICE_IN_ROLL;

pub fn dice(typed: &str) -> Result<Dice> {
    let (count, rest) = leading_number(typed);
    let count = count.unwrap_or(1);
    let (faces, lowest, rest) = match leading_number(&rest[1..]) {
        (Some(faces), rest) => (faces, 1, rest),
        (None, rest) if rest.starts_with('%') => (100, 1, &rest[1..]),
        (None, rest) => (3, -1, &rest[1..]),
    };
    let explodes = rest.contains('!');
    let rest = rest.replace('!', "");
    let (rerolled, kept) = rest.split_at(rest.find(['k', 'd']).unwrap_or(rest.len()));
    if count > DICE_IN_ROLL {
        let error = Diagnostic::limit(format!("a roll can have at most {DICE_IN_ROLL} dice"));
        let die = leading_number(typed).1;
        let is_plain_sum =
            kept.is_empty() && rerolled.is_empty() && count < u64::MAX && faces < u64::MAX;
        let sum = if is_plain_sum { format!("{count} # {die}") } else { "n # d6".to_owned() };
        return Err(error.hint(format!("`sum({sum})` adds up any number of them")));
    }
    if faces > i64::MAX as u64 {
        return Err(Diagnostic::limit(format!("a die can have at most {} faces", i64::MAX)));
    }
    if faces == 0 {
        bail!("`{typed}` is a die with no faces";
            "a die needs at least one, as in `d6`; for a variable, use a name such as `d_0`");
    }
    if faces == 1 && explodes {
        bail!("`{typed}` would never stop: a die with one face always shows its top face";
            "an exploding die needs at least two faces, as in `d2!`");
    }
    let dice = Dice { count, faces, lowest, explodes, reroll: None, keep: keep(kept, count) };
    Ok(Dice { reroll: reroll(rerolled, &dice, typed)?, ..dice })
}

/// `suffix` is empty, or as `ro1` and `rr<=2` are.
fn reroll(suffix: &str, dice: &Dice, typed: &str) -> Result<Option<Reroll>> {
    let Some((rule, test)) = suffix.split_at_checked(2) else { return Ok(None) };
    let number = leading_number(test.trim_start_matches(['<', '>', '='])).0.unwrap_or(0);
    let (number, lowest, top) = (i128::from(number), dice.lowest, dice.top());
    let first = if test.starts_with('<') { lowest.into() } else { number };
    let last = if test.starts_with('>') { top.into() } else { number.min(top.into()) };
    if first > last || last < lowest.into() {
        bail!("`{typed}` rerolls no face that these dice have";
            "their faces go from {lowest} to {top}");
    }
    let reroll = Reroll { first: lowest.max(first as i64), last: last as i64, once: rule == "ro" };
    let faces_left = dice.faces - reroll.face_count();
    let keeps_exploding = dice.explodes && faces_left == 1 && !reroll.covers(top);
    if !reroll.once && (faces_left == 0 || keeps_exploding) {
        let why =
            if keeps_exploding { "the one face that stays explodes" } else { "no face stays" };
        let once = typed.replace("rr", "ro");
        bail!("`{typed}` would never stop: {why}";
            "reroll fewer faces, or reroll only once: `{once}`");
    }
    Ok(Some(reroll))
}

fn keep(suffix: &str, count: u64) -> Keep {
    let Some((rule, number)) = suffix.split_at_checked(2) else { return Keep::All };
    let named = leading_number(number).0.unwrap_or(0).min(count);
    match rule {
        "kh" => Keep::Highest(named),
        "kl" => Keep::Lowest(named),
        "dl" => Keep::Highest(count - named),
        _ => Keep::Lowest(count - named),
    }
}

/// The digits that start `text`, as a number that saturates, and what follows them.
fn leading_number(text: &str) -> (Option<u64>, &str) {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    ((!digits.is_empty()).then(|| digits.parse().unwrap_or(u64::MAX)), rest)
}
