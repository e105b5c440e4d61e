//! The words that name a secret, and what a line that has one claims of the text after it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::shape::words;
use super::{ahead, among, behind, leading, pattern, trailing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noun {
    /// Chosen by a person, so it may look like anything.
    Password,
    /// `pass` and `pwd`, which have other meanings.
    ShortPassword,
    Key,
    /// `key` and `auth` alone: most are no secrets.
    MaybeKey,
    Session,
    /// What an authenticator app is set up with.
    Seed,
    /// A few digits.
    Pin,
    /// Codes that come in a list.
    RecoveryCode,
    /// A dozen words or more.
    Phrase,
}

pub const NOUN_COUNT: usize = 9;

/// A space stands for any of ` `, `_` and `-`, or for nothing. Plurals in `s` need no entry.
const NOUNS: [(Noun, &str); NOUN_COUNT] = [
    (
        Noun::Password,
        "password,passwd,pass phrase,passcode,dbpassword,dbpasswd,dbpass,rootpassword,rootpasswd,enable secret,sshpass,rootpass,requirepass,bindpw,rootpw,identified by,psk,pre shared key,wifi key,\
         wi fi key,wpa key,network key,network security key,passwort,kennwort,wlan schlüssel,mot de passe,contraseña,clave de acceso,clave temporal,senha,\
         palavra passe,wachtwoord,lösenord,adgangskode,passord,salasana,hasło,heslo,jelszó,şifre,şifreniz,parola,kata sandi,\
         mật khẩu,пароль,密码,密碼,口令,パスワード,비밀번호,كلمة المرور,סיסמה,पासवर्ड,รหัสผ่าน",
    ),
    (Noun::ShortPassword, "pass,pwd,pw,mdp"),
    (
        Noun::Key,
        "secret,token,bearer,authorization,credential,api key,access key,secret key,private key,auth key,account key,app key,\
         application key,master key,admin key,signing key,encryption key,license key,licence key,product key,subscription key,\
         stream key,server key,service key,role key,setup key,recovery key,shared key,integration key,write key,\
         session key,jwt key,hmac key,crypto key,phpsessid,jsessionid,sessid,\
         shown again,displayed again,see it again,view it again,only shown once,shown only once,\
         jeton,clé api,clé d'api,clé d’api,clé secrète,clé d'accès,clé d’accès,clé privée,api schlüssel,zugriffsschlüssel,\
         geheimer schlüssel,lizenzschlüssel,geheimnis,clave api,clave de api,clave secreta,secreto,chave de api,\
         chave da api,chave api,chave secreta,chave de acesso,segredo,chiave api,chiave segreta,segreto,api sleutel,api nyckel,\
         klucz api,api anahtarı,токен,секрет,api ключ,ключ api,ключ доступа,секретный ключ,密钥,秘钥,密鑰,金鑰,令牌,權杖,トークン,\
         シークレット,api キー,アクセスキー,秘密鍵,토큰,시크릿,api 키,액세스 키,비밀 키",
    ),
    (Noun::MaybeKey, "key,auth,salt,pepper,pat,seed,hmac,schlüssel,clé,clave,chave,chiave,sleutel,klucz,ключ"),
    (
        Noun::Seed,
        "totp,otp seed,2fa,mfa,two factor,two step,2 step,multi factor,authenticator,authentication app,qr code,manual entry,\
         zwei faktor,deux facteurs,dos factores,двухфакторн,两步验证,二段階認証",
    ),
    (Noun::Session, "session id,session,sess,sid,cookie"),
    (
        Noun::Pin,
        "code,pin,otp,cvv,cvc,one time code,one time pin,verification code,security code,authentication code,login code,sign in code,\
         2fa code,mfa code,sms code,access code,zugangscode,code d'accès,código de acceso,bestätigungscode,sicherheitscode,verifizierungscode,einmalcode,code de vérification,\
         code de sécurité,código de verificación,código de seguridad,código de verificação,código de segurança,\
         codice di verifica,codice di sicurezza,verificatiecode,kod weryfikacyjny,код подтверждения,验证码,驗證碼,確認コード,認証コード,\
         暗証番号,인증번호,인증 코드",
    ),
    (
        Noun::RecoveryCode,
        "recovery code,backup code,scratch code,emergency code,single use code,backup verification code,wiederherstellungscode,\
         code de récupération,codes de récupération,code de secours,codes de secours,código de recuperación,\
         códigos de recuperación,códigos de respaldo,códigos de recuperação,códigos de backup,codici di recupero,\
         codici di backup,herstelcode,kody zapasowe,kody odzyskiwania,резервные коды,коды восстановления,恢复码,恢复代码,备用码,\
         復原碼,リカバリーコード,リカバリコード,バックアップコード,복구 코드,백업 코드",
    ),
    (Noun::Phrase, "recovery phrase,seed phrase,secret phrase,backup phrase,mnemonic"),
];

/// After a noun, these name something about the secret: `TOKEN_URL`, "Password hint".
const ABOUT: &str = "id ids identifier name names label title description url urls uri link endpoint host server path file \
    filename dir directory type types kind format algorithm method mode scheme provider backend class model field fields \
    input form header param parameter prefix suffix length len size count limit min max minimum maximum age ttl timeout \
    lifetime expiry expires expiration expired date time created updated modified used usage version policy rule rules \
    pattern regex regexp chars characters strength hint help message msg text error errors prompt placeholder required \
    enabled disabled validator validators validation hasher hashers manager reset fingerprint thumbprint checksum digest \
    sha arn ref reference address contract owner user username email account issuer audience scope scopes status \
    command cmd env var variable attribute column selector template view page button icon index domain store request \
    commit order number rate through";

/// Before a noun, these make it something that is meant to be seen.
const OPEN: &str = "public publishable pub site foreign cache sort partition idempotency row object routing translation \
    message lookup hash unique ssh gpg pgp host page next continuation pagination cursor sync design color colour lexer \
    boarding bus day season ski gate guest first second render compiler map gpio random issue project account";

const OTHER_CODES: &str = "error status response return exit promo promotion discount coupon voucher gift referral zip postal post pin area \
    country sort bank branch swift product item booking reservation confirmation customer source tax pickup dress hs";

/// What a hash or an id is called.
const ID_WORDS: &str = "id ids identifier uuid guid sha hash commit commits revision rev checksum digest md etag fingerprint \
    thumbprint serial order invoice tracking reference ref number no nr version build trace request transaction address \
    parent tree blob merge merged integrity iban ean gtin isbn imei sku upc barcode arn sid user username login name author \
    kid ssid network";

/// These begin the title of a change, which a commit's hash may follow.
const CHANGES: &str = "fix fixes fixed add adds added remove removes removed update updates updated refactor bump use support \
    allow handle implement rename move drop delete revert merge improve make document test tests validate check rotate \
    prevent avoid clean clarify correct don feat chore docs wip stop hide mask redact parse read send pass set hash \
    encrypt store refactored introduce extract replace switch ensure simplify upgrade require expire log cache";

/// What may follow a noun in its label.
const QUALIFIERS: &str = "value values prod production dev development staging test live sandbox base key secret token code \
    string plain plaintext hex new temporary temporaire provisoire temporal temporária provisória temporanea provvisoria \
    personnel personal pessoal d accès de acceso acesso di accesso api доступа client cliente du admin administrateur wifi \
    wi fi copy show hide reveal regenerate reset revoke";

/// Words with which a page hands over a secret.
static HANDOVER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?-u:\b) (?: your | copy | below | following | here | manually | again | once | safe | (?:been|was|successfully)\x20(?:generated|created)
            | ihre? | deine? | kopieren | votre | vos | copiez | tu | su | copia | copie | seu | sua | tuo | tua | uw | je ) (?-u:\b)
          | (?: generated | created | erstellt | generiert | créée? | générée? | c?r[ei]a[dt][oa] | gen?era[dt][oa] | создан ) (?:\x20successfully)? [.!]?$
          | 作成しました | 作成されました | 生成 | 已创建 | 创建成功 | 생성 | ваш | скопируйте | 您的 | 你的 | 复制 | 複製 | コピー | 복사 | [:：]$",
    )
});

/// What makes a "code" one to sign in with.
static SIGNING_IN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)(?:sign|log)(?:ning|ing|ging)?[ -]?in|verif|authenticat|not share|your (?:\w+ )?code(?: is|:)|anmeld|connecter",
    )
});

/// Near these, a key is a password.
static WIRELESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"Wi-?Fi|WLAN|SSID"));

static NOUN: LazyLock<(Regex, HashMap<String, Noun>)> = LazyLock::new(|| {
    let mut nouns: Vec<_> =
        NOUNS.iter().flat_map(|(noun, names)| names.split(',').map(move |name| (name, *noun))).collect();
    nouns.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    // Spelling out both cases compiles several times faster than `(?i)`.
    let spelled = |character: char| match (character, character.to_uppercase().next().unwrap_or(character)) {
        (' ', _) => r"[ _\n-]?".to_owned(),
        (lower, upper) if lower == upper => lower.to_string(),
        (lower, upper) => format!("[{lower}{upper}]"),
    };
    let sources: Vec<String> = nouns.iter().map(|(name, _)| name.chars().map(spelled).collect()).collect();
    (pattern(&sources.join("|")), nouns.into_iter().map(|(name, noun)| (squeezed(name), noun)).collect())
});

fn squeezed(name: &str) -> String {
    name.chars().filter(|character| !" _\n-".contains(*character)).flat_map(char::to_uppercase).collect()
}

/// A noun in a text.
#[derive(Clone)]
pub struct Mention {
    pub range: Range<usize>,
    pub noun: Noun,
}

pub fn mentions(text: &str) -> Vec<Mention> {
    let (search, nouns) = &*NOUN;
    let mention = |found: regex::Match| {
        let (name, start) = (found.as_str(), found.start());
        let is_plural = text[found.end()..].starts_with('s')
            || text[found.end()..].starts_with('S') && !name.ends_with(char::is_lowercase);
        let end = found.end() + usize::from(is_plural);
        let is_joined = |left: &str, right: &str| match (left.chars().next_back(), right.chars().next()) {
            (Some(left), Some(right)) => {
                right.is_lowercase() && (left.is_lowercase() || left.is_uppercase())
                    || left.is_uppercase() && right.is_uppercase()
            }
            _ => false,
        };
        // A long noun may end a compound, as in `PGPASSWORD` and "Zugangstoken".
        let begins = name.len() >= 5 || !is_joined(&text[..start], name);
        let is_in_mask = text[..start].ends_with("<redacted:");
        if !begins || is_joined(&text[..end], &text[end..]) || is_in_mask {
            return None;
        }
        let noun = match *nouns.get(&squeezed(name))? {
            Noun::MaybeKey if WIRELESS.is_match(behind(text, start, 60)) => Noun::Password,
            noun => noun,
        };
        Some(Mention { range: start..end, noun })
    };
    search.find_iter(text).filter_map(mention).collect()
}

/// Whether a name has a secret's noun as a word of its own.
pub fn names_secret(name: &str) -> bool {
    let is_word = |mention: &Mention| {
        !name[..mention.range.start].ends_with(char::is_alphabetic)
            || name[mention.range.start..].starts_with(char::is_uppercase)
    };
    mentions(name).iter().any(is_word)
}

/// The words that tell of a password's state are known only in English.
pub fn is_english_password(noun: &str) -> bool {
    among("password passphrase passcode", noun)
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-.".contains(character)
}

pub fn is_about(text: &str) -> bool {
    words(text).any(|word| among(ABOUT, word))
}

/// Whether the text ends by naming a hash or an id.
pub fn ends_in_id_word(text: &str) -> bool {
    let mut last = words(behind(text, text.len(), 40)).collect::<Vec<_>>();
    last.pop_if(|word| among("is was", word));
    match last[..] {
        [.., before, word] if word.eq_ignore_ascii_case("key") => among(OPEN, before),
        [.., word] => among(ID_WORDS, word) || word.len() > 6 && word.ends_with("nummer"),
        [] => false,
    }
}

impl Mention {
    /// The whole name that it is a part of, such as `db.main_password2`.
    pub fn name<'a>(&self, text: &'a str) -> &'a str {
        let before = trailing(behind(text, self.range.start, 64), is_name_character);
        let after = leading(ahead(text, self.range.end, 48), is_name_character).trim_end_matches(['.', '-']);
        &text[self.range.start - before.len()..self.range.end + after.len()]
    }

    /// "Public key", "boarding pass", `nextPageToken`.
    pub fn is_open(&self, text: &str) -> bool {
        let before = behind(text, self.range.start, 24);
        let before = before.strip_suffix([' ', '_', '-']).unwrap_or(before);
        let word = words(trailing(before, char::is_alphabetic)).last().unwrap_or_default();
        match self.noun {
            // `arn:aws:…:secret:prod/db` is a name.
            _ if before.ends_with(':')
                && text[self.range.end..].starts_with(':')
                && !text[self.range.end..].starts_with(": ") =>
            {
                true
            }
            Noun::Key => among("public publishable page next continuation pagination sync design", word),
            Noun::Password | Noun::Seed | Noun::RecoveryCode | Noun::Phrase => false,
            // `TWILIO_ACCOUNT_SID` is an id.
            Noun::Session if text[self.range.clone()].eq_ignore_ascii_case("sid") => !word.is_empty(),
            Noun::Pin if among("code codes", &text[self.range.clone()]) => {
                let around = self.range.start - behind(text, self.range.start, 60).len();
                self.range.len() > 4
                    || among(OTHER_CODES, word)
                    || among(ID_WORDS, word)
                    || !SIGNING_IN.is_match(ahead(text, around, 130))
            }
            _ => among(OPEN, word),
        }
    }
}

/// How firmly a line says that a secret follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// It only speaks of one.
    Mention,
    /// "Copy your new token now."
    Handover,
    /// "Client secret"
    Label,
}

/// `mention` is in `text`, and `line` is the part of `text` around it.
pub fn claim(text: &str, line: Range<usize>, mention: &Mention) -> Option<Claim> {
    let before = behind(text, mention.range.start, (mention.range.start - line.start).min(300));
    let after = ahead(text, mention.range.end, line.end.saturating_sub(mention.range.end).min(300));
    let is_call = after.trim_start_matches(is_name_character).starts_with('(');
    if is_call
        || mention.is_open(text)
        || after.starts_with([' ', '_', '-']) && words(after).next().is_some_and(is_about)
    {
        return None;
    }
    let is_change = words(before).next().is_some_and(|first| among(CHANGES, first)) && !after.trim_end().ends_with(':');
    let is_short = before.len() + after.len() <= 70 && words(before).count() <= 4;
    let is_name = mention.noun != Noun::ShortPassword || !before.trim_start().contains(' ');
    if is_short && is_name && !is_change && !before.contains([':', '=', '(', '/', ',']) && is_qualifier(after) {
        return Some(Claim::Label);
    }
    let whole = text[mention.range.start - before.len()..mention.range.end + after.len()].trim().to_lowercase();
    let is_handover = (!is_change || ["your", "below", "following"].iter().any(|word| whole.contains(word)))
        && HANDOVER.is_match(&whole);
    match mention.noun {
        Noun::ShortPassword | Noun::Session => None,
        _ if is_handover => Some(Claim::Handover),
        Noun::MaybeKey => None,
        _ => Some(Claim::Mention),
    }
}

/// " (production):", " for admin", "_2".
fn is_qualifier(after: &str) -> bool {
    let outside = after.split(['(', '（']).next().unwrap_or_default();
    let (name, rest) = outside.split_once([':', '：', '=']).unwrap_or((outside, ""));
    let mut all = words(name).take_while(|word| !among("for für pour para", word));
    let is_in_name = !name.trim().contains(' ') && name.starts_with('_') && !is_about(name);
    (is_in_name || all.all(|word| among(QUALIFIERS, word)))
        && !rest.contains(char::is_alphanumeric)
        && !outside.contains([',', ';'])
}
