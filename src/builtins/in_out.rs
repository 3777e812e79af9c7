//! Talking to the person who runs the script.

use super::{Args, Builtin, Effect, Primitive, Type, statistics, text};
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::host::Host;
use crate::value::Value;

/// A prompt lists its options if there are no more than this.
const LISTED_OPTIONS: usize = 12;

pub const BUILTINS: &[Builtin] = &[
    Builtin::hosted(
        Effect::Shows,
        "print(x?, …)",
        "Writes its arguments on one line, with spaces between and text unquoted.",
        (r#"print("pot", 3, [1, "a"])"#, r#"pot 3 [1,"a"]"#),
        |host, args| host.print(&(text::join(&args, " ")? + "\n")).map(|()| Value::Null),
    )
    .primitive(Primitive::Print).taking_operations()
    .giving(Type::Null),
    Builtin::hosted(
        Effect::Interacts,
        "ask(prompt, options?)",
        "A line of text from the player. Given options, it asks until one is typed, and gives that one.",
        (r#"ask("Spin or stop?", ["spin", "stop"])"#, r#""spin""#),
        ask,
    ),
    Builtin::hosted(
        Effect::Checks,
        "assert(c, message?)",
        "Stops the script with an error unless c is true.",
        (r#"pot set 4; assert(pot >= 0, "the pot is overdrawn"); pot"#, "4"),
        |_, args| match (args[0].truth()?, args.get(1)) {
            (true, _) => Ok(Value::Null),
            (false, None) => Err(Diagnostic::error("assertion failed")),
            (false, Some(message)) => {
                Err(Diagnostic::error(format!("assertion failed: {}", message.to_plain()?)))
            }
        },
    )
    .primitive(Primitive::Assert),
    Builtin::pure(
        "type(x)",
        "The kind of a value: null, boolean, number, text, array, dictionary, distribution, quote or function.",
        ("type(tally([1]))", r#""distribution""#),
        |args| Value::text(args[0].type_name()),
    )
    .primitive(Primitive::Type)
    .giving(Type::Text),
];

fn ask(host: &mut dyn Host, args: Args) -> Result<Value> {
    let question = args[0].to_plain()?;
    if args.len() == 1 {
        return Value::text(read_answer(host, &question)?);
    }
    let options = args.array(1)?;
    if options.is_empty() {
        return Err(statistics::no_results("ask"));
    }
    ask_among(host, &question, options)
}

/// Asks until one of `options` is typed.
pub(super) fn ask_among(host: &mut dyn Host, question: &str, options: &[Value]) -> Result<Value> {
    let spellings: Vec<String> = options.iter().map(Value::to_plain).collect::<Result<_>>()?;
    if let Some(chosen) = host.console().offer(question, &spellings).and_then(|at| options.get(at))
    {
        return Ok(chosen.clone());
    }
    let listed = match &spellings[..] {
        [first, second, .., last] if spellings.len() > LISTED_OPTIONS => {
            format!("{first}/{second}/…/{last}")
        }
        all => all.join("/"),
    };
    let prompt = format!("{} [{listed}]", question.trim_end());
    let mut answer = read_answer(host, &prompt)?;
    loop {
        let typed = answer.trim();
        let exactly = spellings.iter().position(|option| option.trim() == typed);
        let in_any_case = || {
            spellings.iter().position(|option| option.trim().to_lowercase() == typed.to_lowercase())
        };
        // An array may be typed as its elements, as in `2 5`.
        let as_list = || {
            let items = |text: &str| -> Vec<String> {
                let items = text.split([' ', ',', '[', ']', '"']).filter(|item| !item.is_empty());
                items.map(str::to_lowercase).collect()
            };
            let is_typed = |at: &usize| {
                matches!(options[*at], Value::Array(_)) && items(&spellings[*at]) == items(typed)
            };
            (0..options.len()).find(is_typed).filter(|_| !typed.is_empty())
        };
        if let Some(chosen) = exactly.or_else(in_any_case).or_else(as_list) {
            return Ok(options[chosen].clone());
        }
        answer = read_answer(host, &format!("That is not one of the options. {prompt}"))?;
    }
}

fn read_answer(host: &mut dyn Host, prompt: &str) -> Result<String> {
    let gap = if prompt.is_empty() || prompt.ends_with(char::is_whitespace) { "" } else { " " };
    let answer = host.console().ask(&format!("{prompt}{gap}"));
    guard::poll()?;
    match answer {
        Ok(Some(line)) => Ok(line),
        Ok(None) => Err(Diagnostic::error("`ask` has no answer, because the input has ended")
            .hint("run the script from a file, and type the answers or pipe them in, one on each line")),
        Err(error) => Err(Diagnostic::error(format!("`ask` cannot read an answer: {error}"))),
    }
}
