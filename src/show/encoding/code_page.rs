//! Guessing the encoding of text that is not Unicode.
//!
//! chardetng knows the code pages of the web, which leaves out Mac Roman, and it needs a few words
//! to go on. So its guess is weighed against how the text reads in the two Western ones.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, MACINTOSH, WINDOWS_1250, WINDOWS_1252, WINDOWS_1254};
use indexmap::IndexSet;

use super::{SAVE_AS_UTF8, line_at, words};
use crate::diagnostic::Diagnostic;
use crate::show::label::quoted;

/// The different words that are looked at, and the bytes of each.
const SAMPLE_WORDS: usize = 2_000;
const WORD_BYTES: usize = 200;

/// Bytes that the detector is given, from the first line that is not ASCII.
const SAMPLE_BYTES: usize = 1 << 20;

/// On fewer words than this, the detector does not overrule a Western reading that looks right.
const CONVINCING_WORDS: usize = 4;

/// An encoding that was guessed, and a word that shows whether it is right.
pub struct Doubt {
    pub encoding: &'static Encoding,
    rival: &'static Encoding,
    word: Vec<u8>,
    line: usize,
}

impl Doubt {
    pub fn warning(&self, path: &str) -> Diagnostic {
        let Self { encoding, rival, word, line } = self;
        let [read, otherwise] = [encoding, rival].map(|it| quoted(&reading(it, word)));
        let (name, rival) = (encoding.name(), rival.name());
        Diagnostic::warning(format!(
            "{} is not UTF-8, so its encoding was guessed: as {name}, line {line} has {read}",
            quoted(path)
        ))
        .note(format!("as {rival}, that would be {otherwise}"))
        .hint(SAVE_AS_UTF8)
    }
}

pub fn guess(bytes: &[u8]) -> (&'static Encoding, Option<Doubt>) {
    let mut sample = IndexSet::new();
    for word in words(bytes) {
        sample.insert(&word[..word.len().min(WORD_BYTES)]);
        if sample.len() == SAMPLE_WORDS {
            break;
        }
    }
    let misfits = |it| sample.iter().filter(|word| !is_western(&reading(it, word))).count();
    let differing = |a, b| sample.iter().filter(move |word| reading(a, word) != reading(b, word));
    let detected = detect(bytes);
    let is_convincing = differing(detected, WINDOWS_1252).count() >= CONVINCING_WORDS;
    let (windows, mac) = (misfits(WINDOWS_1252), misfits(MACINTOSH));
    let (encoding, rival) = match windows {
        0 if is_convincing => (detected, WINDOWS_1252),
        0 => match other_spelling(&sample, bytes) {
            Some(rival) if rival == MACINTOSH && has_stray_quote(bytes) => (rival, WINDOWS_1252),
            rival => (WINDOWS_1252, rival.unwrap_or(detected)),
        },
        _ if mac < windows && mac * 10 <= sample.len() => (MACINTOSH, WINDOWS_1252),
        _ if differing(detected, WINDOWS_1252).next().is_none() => (WINDOWS_1252, MACINTOSH),
        _ => (detected, WINDOWS_1252),
    };
    let oddest = |word: &&&[u8]| is_western(&reading(WINDOWS_1252, word));
    let doubt = differing(encoding, rival).min_by_key(oddest).map(|word| {
        let offset = word.as_ptr().addr() - bytes.as_ptr().addr();
        Doubt { encoding, rival, word: word.to_vec(), line: line_at(bytes, offset) }
    });
    (encoding, doubt)
}

/// A code page in which every word reads well too, and in which one has a letter where Windows-1252
/// has a sign or a letter that few languages use: `Zoë` for `Zo‘`, or `Şah` for `Þah`.
fn other_spelling(sample: &IndexSet<&[u8]>, bytes: &[u8]) -> Option<&'static Encoding> {
    let is_rare = |it: char| !it.is_alphabetic() || "ÞþÐðÝýŒœŠŽºª".contains(it);
    let gains_letter = |rival, word: &[u8]| {
        let [ours, theirs] = [WINDOWS_1252, rival].map(|it| reading(it, word));
        let mut pairs = ours.chars().zip(theirs.chars());
        word.iter().filter(|it| it.is_ascii()).count() >= 2
            && !is_contraction(&ours)
            && pairs.any(|(ours, theirs)| ours != theirs && is_rare(ours) && theirs.is_alphabetic())
    };
    let reads_well = |rival, word: &[u8]| {
        let [ours, theirs] =
            [WINDOWS_1252, rival].map(|it| Vec::from_iter(reading(it, word).chars()));
        let is_miscased = |[a, b]: &[char; 2]| a.is_lowercase() && b.is_uppercase();
        ours.iter().zip(&theirs).all(|(ours, theirs)| ours == theirs || theirs.is_alphabetic())
            && !theirs.array_windows().any(is_miscased)
    };
    let quotes = [(0x91, 0x92), (0x93, 0x94), (0x84, 0x93)];
    let opens = |sign| sample.iter().any(|word| word[0] == sign);
    let is_quoting = quotes.iter().any(|(open, close)| opens(*open) && bytes.contains(close));
    [MACINTOSH, WINDOWS_1250, WINDOWS_1254].into_iter().find(|rival| {
        !(*rival == MACINTOSH && is_quoting)
            && sample.iter().all(|word| reads_well(rival, word))
            && sample.iter().any(|word| gains_letter(rival, word))
    })
}

/// As in `Ogre’s`, `giants’` and `l’arc`.
fn is_contraction(word: &str) -> bool {
    word.split_once('’').is_some_and(|(before, after)| {
        matches!(after, "s" | "t" | "d" | "m" | "ll" | "re" | "ve")
            || after.is_empty() && before.ends_with(['s', 'n'])
            || matches!(before, "l" | "L" | "d" | "D" | "O" | "n" | "j" | "J" | "qu")
    })
}

/// Whether Windows-1252 would put an opening quote straight after a letter, with nothing to close.
fn has_stray_quote(bytes: &[u8]) -> bool {
    [(0x91, 0x82), (0x93, 0x84)].iter().any(|(quote, german_opener)| {
        bytes.array_windows().any(|[before, it]| before.is_ascii_alphabetic() && it == quote)
            && !bytes.contains(german_opener)
    })
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let ascii = &bytes[..Encoding::ascii_valid_up_to(bytes)];
    let rest = &bytes[ascii.iter().rposition(|byte| *byte == b'\n').unwrap_or(0)..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&rest[..rest.len().min(SAMPLE_BYTES)], rest.len() <= SAMPLE_BYTES);
    detector.guess(None, Utf8Detection::Deny)
}

fn reading(encoding: &'static Encoding, word: &[u8]) -> String {
    encoding.decode_without_bom_handling(word).0.into_owned()
}

/// Whether it could be a word of a Western language, with its punctuation. The wrong code page puts
/// capitals and symbols inside words, or makes words of nothing but accents.
fn is_western(word: &str) -> bool {
    let letters: Vec<char> = word.chars().filter(|it| it.is_alphabetic()).collect();
    let is_all_accents = letters.len() > 1 && !letters.iter().any(char::is_ascii);
    let padded: Vec<char> = format!(" {word} ").chars().collect();
    let is_vowel = |it: char| "aeiou".contains(it);
    let fits = |&[before, it, after]: &[char; 3]| match it {
        _ if it.is_ascii() => true,
        _ if it.is_control() => false,
        // In Mac Roman these are the Spanish `ñ` and `ó`.
        '–' => !(is_vowel(before) && is_vowel(after)),
        '—' => !(before.is_lowercase() && word.ends_with("—n")),
        '’' | '‘' | '´' | '…' | '·' | '×' | '\u{a0}' | '\u{ad}' => true,
        // These are rare in the West, and each is a common letter in another code page.
        '‰' | '¤' | '¯' | 'ı' | 'ˇ'..='˛' | 'Ω' | 'π' | '⁄' | '∂'.. => false,
        'š' | 'ž' | 'ƒ' | 'ˆ' | 'Ÿ' => false,
        '†' => !after.is_alphabetic(),
        // Alone, these are Mac Roman's quotes, dashes and spaces.
        'Ê' | 'Ë' | 'Ð'..='Õ' | 'Û' if letters.len() == 1 => false,
        '‡' | '§' | '¶' | '¸' | '˜' => !before.is_alphabetic() && !after.is_alphabetic(),
        _ if it.is_uppercase() => {
            !(before.is_lowercase() || (before.is_uppercase() && after.is_lowercase()))
        }
        _ => it.is_alphabetic() || !(before.is_alphabetic() && after.is_alphabetic()),
    };
    !is_all_accents && padded.array_windows().all(fits)
}
