//! The days that a question asks about.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::Time;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Period {
    /// From the first day to the last, both included.
    Days(Date, Date),
    Month {
        year: Option<i16>,
        month: i8,
        day: Option<i8>,
    },
}

impl Period {
    /// The first period that `query` names.
    pub(super) fn in_query(query: &str, today: Date) -> Option<Self> {
        let words: Vec<&str> =
            query.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty()).take(200).collect();
        (0..words.len()).find_map(|at| {
            Self::numeric(words[at]).or_else(|| Self::relative(&words[at..], today)).or_else(|| Self::named(&words, at))
        })
    }

    fn numeric(word: &str) -> Option<Self> {
        let date = word.get(4..5).filter(|&dash| dash == "-").and_then(|_| word.parse::<Time>().ok())?.date();
        Some(Self::Month { year: Some(date.year()), month: date.month(), day: (word.len() > 7).then_some(date.day()) })
    }

    fn relative(words: &[&str], today: Date) -> Option<Self> {
        let ago = |days: i32| today.saturating_sub(days.days());
        let month_of = |date: Date| Self::Month { year: Some(date.year()), month: date.month(), day: None };
        let into_week = i32::from(today.weekday().to_monday_zero_offset());
        let next = words.get(1).map_or(String::new(), |word| word.to_lowercase());
        Some(match (words[0].to_lowercase().as_str(), next.as_str()) {
            ("today", _) => Self::Days(today, today),
            ("yesterday", _) => Self::Days(ago(1), ago(1)),
            ("this", "week") => Self::Days(ago(into_week), today),
            ("last", "week") => Self::Days(ago(into_week + 7), ago(into_week + 1)),
            ("this", "month") => month_of(today),
            ("last", "month") => month_of(ago(today.day().into())),
            _ => return None,
        })
    }

    fn named(words: &[&str], at: usize) -> Option<Self> {
        let lower = words[at].to_lowercase();
        let month = MONTHS.iter().position(|name| *name == lower || name[..3] == lower)?;
        let word = |offset: isize| at.checked_add_signed(offset).and_then(|at| words.get(at)).copied().unwrap_or("");
        let year = [1, 2].into_iter().find_map(|offset| word(offset).parse().ok().filter(|year| *year >= 1970));
        let day = [-1, 1].into_iter().find_map(|offset| {
            word(offset).trim_end_matches(char::is_alphabetic).parse().ok().filter(|day| (1..=31).contains(day))
        });
        // "May" and "dec" are also ordinary words.
        let is_plain = lower.len() > 3 && lower != "march";
        let is_date = is_plain
            || year.is_some()
            || matches!(word(-1), "in" | "of" | "during")
            || (day.is_some() && lower != words[at]);
        is_date.then_some(Self::Month { year, month: month as i8 + 1, day })
    }

    /// How well a note of this date fits: 0 for not at all, 1 for its month, more for its day.
    pub(super) fn fit(&self, date: Date) -> f32 {
        match *self {
            Self::Days(first, last) if (first..=last).contains(&date) => 1.5,
            Self::Month { year, month, day }
                if month == date.month() && year.is_none_or(|year| year == date.year()) =>
            {
                // Things are often written down a few days after they happen.
                day.map_or(1.0, |day| match date.day() - day {
                    0 => 1.5,
                    1..=3 => 1.25,
                    _ => 0.5,
                })
            }
            _ => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn periods_are_found_and_ordinary_words_are_not() {
        let period = |query| Period::in_query(query, date(2031, 1, 8));
        for query in ["on 2030-05-08?", "on May 8th, 2030", "8 may 2030"] {
            assert_eq!(period(query), Some(Period::Month { year: Some(2030), month: 5, day: Some(8) }), "{query}");
        }
        assert_eq!(period("what broke in May"), Some(Period::Month { year: None, month: 5, day: None }));
        assert_eq!(period("last month"), Some(Period::Month { year: Some(2030), month: 12, day: None }));
        assert_eq!(period("Last week"), Some(Period::Days(date(2030, 12, 30), date(2031, 1, 5))));
        for query in ["May I retry?", "it may 2 times fail", "dec the counter", "RFC 9110-12345"] {
            assert_eq!(period(query), None, "{query}");
        }
    }
}
