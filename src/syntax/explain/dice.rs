//! The notation of other dice tools, and the spelling here that has the same numbers in it.

use super::{QUOTED_CHARS, error};
use crate::diagnostic::{Diagnostic, tame};

pub const DICE_NOTATION: &str =
    "a roll is written as in `3d6`, `d%`, `4dF`, `d6!`, `4d6kh3`, `4d6dl1` or `2d6ro1`";

const SIGNS: [char; 3] = ['<', '>', '='];

/// The error for `dice`, which is sound, running on into the word `suffix`. `beyond` follows that.
pub fn unknown_suffix(dice: &str, suffix: &str, beyond: &str) -> Diagnostic {
    let typed = format!("{suffix}{}", comparison(suffix, beyond));
    let shown = tame(&format!("{dice}{typed}"), QUOTED_CHARS);
    let (letters, rest) = split_while(&typed, |c| c.is_ascii_alphabetic());
    let (sign, rest) = split_while(rest, |c| SIGNS.contains(&c));
    let (number, rest) = split_while(rest, |c| c.is_ascii_digit());
    let parts = Suffix { letters: &letters.to_ascii_lowercase(), sign, number, rest };
    let is_short = typed.len() <= QUOTED_CHARS;
    let hint = is_short.then(|| parts.hint(dice)).flatten();
    error(format!("`{shown}` is not dice notation"), hint.as_deref().unwrap_or(DICE_NOTATION))
}

/// The `<2kh3` of `4d6r<2kh3`, at which the lexer has ended the word.
fn comparison<'a>(suffix: &str, beyond: &'a str) -> &'a str {
    let (sign, rest) = split_while(beyond, |c| SIGNS.contains(&c));
    let is_test = suffix.ends_with(char::is_alphabetic)
        && matches!(sign, "<" | ">" | "=" | "<=" | ">=")
        && rest.starts_with(|c: char| c.is_ascii_digit());
    let length = sign.len() + split_while(rest, |c| c.is_ascii_alphanumeric()).0.len();
    if is_test { &beyond[..length] } else { "" }
}

fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(test).len())
}

/// As in `r<2kh3`, where `kh3` is the rest.
struct Suffix<'a> {
    letters: &'a str,
    sign: &'a str,
    number: &'a str,
    rest: &'a str,
}

impl Suffix<'_> {
    fn hint(&self, dice: &str) -> Option<String> {
        let Self { letters, sign, number, rest } = *self;
        let (count, die) = split_while(dice, |c| c.is_ascii_digit());
        let count = if count.is_empty() { "1" } else { count };
        let (die, kept) = die.split_at(die[1..].find(['k', 'd']).map_or(die.len(), |at| at + 1));
        let one_die = if die.contains('r') { format!("1{die}") } else { die.to_owned() };
        let n = if number.is_empty() { "1" } else { number };
        Some(match letters {
            "r" | "ro" | "rr" if die.contains('r') => {
                "a roll has one reroll: `ro<=2` takes ones and twos".into()
            }
            "r" | "ro" | "rr" => return self.rerolls(&format!("{count}{die}"), kept),
            _ if !kept.is_empty() => format!(
                "keeping or dropping comes last, and once: for more, take `sort({count} # {one_die})` apart"
            ),
            "k" | "kh" | "h" | "b" => format!("to keep the highest, write `{dice}kh{n}{rest}`"),
            "kl" | "l" | "w" => format!("to keep the lowest, write `{dice}kl{n}{rest}`"),
            "d" | "dl" => format!("to drop the lowest, write `{dice}dl{n}{rest}`"),
            "dh" => format!("to drop the highest, write `{dice}dh{n}{rest}`"),
            "x" | "e" => {
                let factor = if number.is_empty() { "n" } else { number };
                format!(
                    "write `{dice}!` to explode on the top face, or `{dice} * {factor}` to multiply"
                )
            }
            "cs" | "s" | "t" => {
                let sign = if sign.is_empty() { ">=" } else { sign };
                let target = if number.is_empty() { "target" } else { number };
                format!("to count successes, write `count(({count} # {one_die}) {sign} {target})`")
            }
            _ => return None,
        })
    }

    /// Tools disagree on whether `r` repeats, and on whether `<` includes its number.
    fn rerolls(&self, dice: &str, kept: &str) -> Option<String> {
        let Self { letters, sign, number, rest } = *self;
        let n: u64 = if number.is_empty() { 1 } else { number.parse().ok()? };
        let tests = match sign {
            "<" if n > 1 => vec![format!("<={}", n - 1), format!("<={n}")],
            "<" => vec![format!("<={n}")],
            ">" => vec![format!(">={}", n.checked_add(1)?), format!(">={n}")],
            _ => vec![format!("{}{n}", sign.trim_start_matches('='))],
        };
        let rest = rest.to_ascii_lowercase();
        let spell = |rule: &str| {
            let spellings = tests.iter().map(|test| format!("`{dice}{rule}{test}{kept}{rest}`"));
            spellings.collect::<Vec<_>>().join(" or ")
        };
        let hint = match letters {
            "r" => format!(
                "write {} to reroll once, or {} to reroll until they are gone",
                spell("ro"),
                spell("rr")
            ),
            rule => format!("write {}", spell(rule)),
        };
        let doubt = format!("tools disagree on whether `{sign}{n}` includes {n}: ");
        Some(if tests.len() > 1 { doubt + &hint } else { hint })
    }
}
