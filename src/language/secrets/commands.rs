//! Commands that have a secret among their arguments.

use super::names::is_secret_name;

/// The programs whose short flag for a password has no telling name.
const PASSWORD_FLAGS: [(&str, &str); 12] = [
    ("ldapsearch", "-w"),
    ("login", "-p"),
    ("mariadb", "-p"),
    ("mongo", "-p"),
    ("mongodump", "-p"),
    ("mongosh", "-p"),
    ("mysql", "-p"),
    ("mysqladmin", "-p"),
    ("mysqldump", "-p"),
    ("redis-cli", "-a"),
    ("sqlcmd", "-P"),
    ("sshpass", "-p"),
];

/// As in `serve --password x`, `curl -u me:x` or `mysql -px`.
pub fn passes_a_secret(words: &[&str]) -> bool {
    let is_followed_by_one = |pair: &[&str]| {
        let is_id = |text: &str| text.chars().all(|each| each.is_ascii_digit() || each == ':');
        let is_login =
            ["-u", "-U", "--user", "--proxy-user"].contains(&pair[0]) && pair[1].contains(':') && !is_id(pair[1]);
        pair[0].ends_with("Bearer") || is_login || pair[0].starts_with('-') && is_secret_name(pair[0])
    };
    let has_password_flag = |(program, flag): &(&str, &str)| {
        let mut arguments = words.iter().skip_while(|word| word.rsplit('/').next() != Some(program));
        arguments.any(|word| word.starts_with(flag))
    };
    words.windows(2).any(is_followed_by_one) || PASSWORD_FLAGS.iter().any(has_password_flag)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_flag_counts_for_the_programs_that_take_a_password_with_it() {
        let passes = |command: &str| passes_a_secret(&command.split(' ').collect::<Vec<_>>());
        for command in ["curl -u me:x h", "/usr/bin/mysql -u root -px", "docker login -p x", "redis-cli -a x"] {
            assert!(passes(command), "{command}");
        }
        for command in ["mkdir -p a", "docker run -p 80:80 -u 1000:1000 mysql", "psql -p 5432 -u me"] {
            assert!(!passes(command), "{command}");
        }
    }
}
