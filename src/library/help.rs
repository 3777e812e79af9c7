//! The text of `help`, for scripts, the REPL and the command line alike.

use std::fmt::Write;

use super::{BUILT_IN_MODULE, MODULE, all, by_id, find, find_in_module, groups, members};
use crate::builtins::{Builtin, Effect};
use crate::diagnostic::{Diagnostic, Result};
use crate::value::{CodeId, Value};

const LINE_WIDTH: usize = 80;

pub const BUILTINS: &[Builtin] = &[Builtin::hosted(
    Effect::Shows,
    "help(name?)",
    "Explains a built-in function or a word of the language, or lists them all.",
    ("help(abs)", "abs(x)\n  The size of x, without its sign.\n\n  abs([-3, 2]) → [3, 2]"),
    |host, args| {
        let page = match args.first() {
            None => overview(),
            Some(Value::Text(name)) => about(name)?,
            Some(Value::Function(code) | Value::Quote(code)) => match code.code {
                CodeId::Builtin(id) => entry(by_id(id)),
                CodeId::Unit(_) => format!("{}\n", &*code.text),
            },
            Some(_) => {
                return Err(args.expected(0, "a name").hint("for example, `help(round)`"));
            }
        };
        host.print(&page).map(|()| Value::Null)
    },
)
.taking_names()];

/// A part of the language that is not a function.
struct Topic {
    /// The first is the one that the overview lists.
    names: &'static [&'static str],
    text: &'static str,
}

const TOPICS: &[Topic] = &[
    Topic {
        names: &["set", "+=", "-=", "*=", "/="],
        text: "x set e
  Evaluates e now and stores it. `x += e` adds, and there are -=, *= and /=.

  roll set d6; hp[0] -= roll; [hand, deck] set cut(deck, 5)",
    },
    Topic {
        names: &["gets", "return", "->"],
        text: "x gets e
  Stores e unevaluated: every mention of x evaluates it afresh. With parameters
  it defines a function, which `return` leaves early. `x -> e` is one unnamed.

  attack gets d20 + 5; hits(armour, cover: 0) gets attack >= armour + cover",
    },
    Topic {
        names: &["local"],
        text: "local x set e
  A variable that lasts to the end of its block. All others are global.

  doubles gets { local first_die set d6; first_die = d6 }",
    },
    Topic {
        names: &["quote"],
        text: "quote(e)
  e as a value. It is evaluated whenever a name, an index or a call yields it.

  sword set {damage: quote(2d6)}; sword.damage",
    },
    Topic {
        names: &["dice", "kh", "kl", "dh", "dl", "ro", "rr"],
        text: "d6  3d6  d%  4dF  4d6kh3  2d20kl1  4d6dl1  4d6dh1  d6!  2d6ro1  4d6rr<=2kh3
  Dice, summed. kh and kl keep the highest or lowest, and dh and dl drop them.
  With ! a die that shows its top face rolls again and adds. d(n) has n faces.
  ro rerolls those faces once, and rr until they are gone.",
    },
    Topic {
        names: &["#"],
        text: "n # e
  An array of n evaluations of e, in order.

  highest(4 # d6, 3)",
    },
    Topic {
        names: &["|>"],
        text: "a |> f(b)
  The same as f(a, b), so that steps read from left to right.

  10 # d6 |> sort |> take(3)",
    },
    Topic {
        names: &["if", "else"],
        text: "if c { … } else if c { … } else { … }
  Evaluates the first branch whose condition holds, and is null if none does.

  if[roll = 20, \"critical\", roll >= 10, \"hit\", \"miss\"]",
    },
    Topic {
        names: &["for", "while", "break", "continue"],
        text: "for x in a { … }    for key, x in a { … }    while c { … }
  Loops. `break` leaves one, and `continue` goes on to its next turn. The key of
  an array's element is its index. `for [a, b] in pairs` unpacks each element.

  for turn in 1..10 { if d6 = 6 { break } }",
    },
    Topic {
        names: &["in", "..", "and", "or", "not"],
        text: "x in a    a..b    and  or  not
  `in` finds an element, a key or a piece of text. A range includes both ends.

  d6 in 5..6 and not (d6 in [1, 2])",
    },
    Topic {
        names: &["after"],
        text: "a after i
  The same as a[i]. Indices start at 0, and -1 is the last.

  players after 0",
    },
    Topic {
        names: &["use"],
        text: "use \"file.dsl\"    use pit
  Runs another file once, silently, or makes the Pit module's names available.",
    },
];

/// Every name that help knows, by group.
pub fn overview() -> String {
    let mut page = String::new();
    list(&mut page, "The language", TOPICS.iter().map(|topic| topic.names[0]));
    for (heading, group) in groups() {
        list(&mut page, heading, group.iter().map(|builtin| builtin.name));
    }
    page + &module_overview()
        + "\nFor one of them, write `help(round)`, or `help(\"gets\")` for a word or a sign.\n"
}

/// The help for a function such as `round` or `pit.round`, or for a word such as `gets`.
pub fn about(name: &str) -> Result<String> {
    let name = name.trim();
    let member = name.strip_prefix(MODULE).and_then(|rest| rest.strip_prefix('.'));
    if let Some(builtin) = find(name).or_else(|| find_in_module(member.unwrap_or(name))) {
        return Ok(entry(builtin));
    }
    if let Some(topic) = TOPICS.iter().find(|topic| topic.names.contains(&name)) {
        return Ok(format!("{}\n", topic.text));
    }
    if name == MODULE {
        return Ok(module_overview());
    }
    let in_module = members().map(|builtin| builtin.name);
    let known = all().map(|builtin| builtin.name).chain(in_module);
    let known = known.chain(TOPICS.iter().flat_map(|topic| topic.names).copied());
    let shown: String = name.chars().take(LINE_WIDTH).collect();
    Err(Diagnostic::error(format!("there is no help for `{shown}`"))
        .suggest(member.unwrap_or(name), known)
        .hint("`help` alone lists the built-in functions and the words of the language"))
}

/// The signature, what it does, and the example.
pub fn entry(builtin: &Builtin) -> String {
    let is_member = members().any(|member| member.id == builtin.id);
    let module = if is_member { format!("{MODULE}.") } else { String::new() };
    let mut page = format!("{module}{}\n", builtin.signature);
    wrap(&mut page, builtin.doc.split(' '));
    let (code, shows) = (builtin.example.code, builtin.example.shows);
    let example = format!("{code}{}{shows}", if builtin.example_prints() { "\n" } else { " → " });
    page.push('\n');
    for line in example.lines() {
        let _ = writeln!(page, "{}", format!("  {line}").trim_end());
    }
    page
}

fn module_overview() -> String {
    let mut page = String::new();
    let heading = format!("{}, as `{MODULE}.name` or after `use {MODULE}`", BUILT_IN_MODULE.title);
    list(&mut page, &heading, members().map(|builtin| builtin.name));
    page
}

fn list<'a>(page: &mut String, heading: &str, names: impl Iterator<Item = &'a str>) {
    let _ = writeln!(page, "{heading}");
    wrap(page, names);
}

/// Appends the words as indented lines.
fn wrap<'a>(page: &mut String, words: impl Iterator<Item = &'a str>) {
    let mut line = String::from(" ");
    for word in words {
        if line.chars().count() + 1 + word.chars().count() > LINE_WIDTH {
            let _ = writeln!(page, "{line}");
            line.truncate(1);
        }
        line.extend([" ", word]);
    }
    let _ = writeln!(page, "{line}");
}
