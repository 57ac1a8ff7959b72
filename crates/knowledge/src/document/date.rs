//! Dates as people write them in documents.

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The ISO form of the date that `written` starts with, or what is wrong with it.
pub(super) fn parse(written: &str) -> Result<String, String> {
    let runs = written.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    let numbers: Vec<(usize, i32)> = runs.filter_map(|run| Some((run.len(), run.parse().ok()?))).take(3).collect();
    let named_month = written.split(|c: char| !c.is_alphabetic()).find_map(|word| {
        MONTHS.iter().position(|month| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(month)))
    });
    let (year, month, day) = match (&numbers[..], named_month.map(|index| index as i32 + 1)) {
        (&[(4, year), (_, day), ..], Some(month)) | (&[(_, day), (4, year), ..], Some(month)) => (year, month, day),
        (&[(8, packed), ..], None) => (packed / 10_000, packed / 100 % 100, packed % 100),
        (&[(4, year), (_, month), (_, day)], None) => (year, month, day),
        // Whoever writes dots puts the day first.
        (&[(_, a), (_, b), (4, year)], None) if a > 12 || a == b || written.contains('.') && b <= 12 => (year, b, a),
        (&[(_, a), (_, b), (4, year)], None) if b > 12 => (year, a, b),
        (&[_, _, (4, _)], None) => {
            return Err(format!("the date {written:?} can be read two ways; write it as YYYY-MM-DD"));
        }
        _ => (0, 0, 0),
    };
    let iso = format!("{year:04}-{month:02}-{day:02}");
    let is_real = iso.parse::<jiff::civil::Date>().is_ok();
    is_real.then_some(iso).ok_or_else(|| format!("{written:?} is not a date; write it as YYYY-MM-DD"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_agree_and_doubt_is_not_guessed_away() {
        for written in [
            "2031-05-08",
            "2031-05-08T13:56:00Z",
            "2031/5/8",
            "20310508",
            "08.05.2031",
            "8 May 2031",
            "Thursday, May 8th, 2031",
            "2031年5月8日",
        ] {
            assert_eq!(parse(written).as_deref(), Ok("2031-05-08"), "{written}");
        }
        assert_eq!([parse("13/05/2031"), parse("5/13/2031")], [Ok("2031-05-13".into()), Ok("2031-05-13".into())]);
        assert!(parse("05/08/2031").unwrap_err().contains("two ways"));
        assert!(parse("2031-02-30").is_err() && parse("soon").is_err());
    }
}
