// Which fields count as password, one-time-code and card fields.
import assert from "node:assert/strict";
import { test } from "node:test";
import { controlsIn } from "./support/items.mjs";
import { usePage } from "./support/use-page.mjs";

const page = usePage();
const labelled = (labels) => labels.split(/\s*\|\s*/).map((label) => `<label>${label} <input value=v></label>`);

/** Those of the fields whose value is in a snapshot. Each has a form of its own, and is the last in it. */
async function readable(fields) {
  await page.load(`<meta charset=utf-8>${fields.map((field) => `<form>${field}<button>End</button></form>`).join("")}`);
  const controls = controlsIn(await page.walk());
  const lastOfEach = controls.filter((_, at) => controls[at + 1]?.name === "End");
  assert.equal(lastOfEach.length, fields.length);
  return fields.filter((_, at) => lastOfEach[at].value === "v");
}

test("a field that only shares a word with a secret is ordinary", async () => {
  const fields = [
    ...labelled(`Pass mark | Boarding pass | Pass rate (%) | Season pass number | Bus pass | Pass / fail | Promo code |
      Discount code | Postal code | Pin name | Map pin | Pin count | Pin to top | Passport number | Passenger | Compass |
      Password hint | Minimum password length | Search passwords | Email for password reset | Loyalty card number |
      Library card no. | ID card number | Name on card | Postal PIN code | Code postal | Código promocional | Pass-Nummer |
      Reisepass | Gutscheincode | Numéro de carte de fidélité | Desenhar | 邮政编码 | 郵便番号`),
    "<label>PIN code <input autocomplete=postal-code name=pin value=v></label>",
    '<label>PIN <input autocomplete="shipping postal-code" value=v></label>',
    "<label>PIN code <input name=zip value=v></label>",
    "<label>City <input></label><label>PIN Code* <input name=pin value=v></label>",
    "<label>Pass mark <input name=pass type=number><input name=pass_mark value=v></label>",
    "<label>Pass mark <input id=pass value=v></label>",
    "<input name=gpioPin value=v>",
  ];
  assert.deepEqual(await readable(fields), fields);
});

test("a field for a password, a code or a card is protected, in any of the main languages", async () => {
  const fields = [
    ...labelled(`Password | Email password | PIN | PIN code | Enter your 4-digit PIN | Card PIN | New pass | Passcode | OTP |
      Verification code | Email verification code | Recovery code | CVV | Card number | Security code | Passwort | Kennwort |
      Bestätigungscode | Kartennummer | Mot de passe | Code de vérification | Numéro de carte | Code PIN | Contraseña |
      Número de tarjeta | Senha | Código de segurança | Numero della carta | Wachtwoord | Hasło | Şifre | Пароль |
      Номер карты | 密码 | 验证码 | パスワード | カード番号 | 비밀번호 | 인증번호 | كلمة المرور`),
    ...["pwd", "user_pass", "txtPwd2", "pass1", "cardNumber", "cc-num", "otp1", "login[pin]"].map(
      (name) => `<input name="${name}" value=v>`,
    ),
    "<label>Secret word <input name=pwd value=v></label>",
    "<label>Email address <input></label><label>PIN code <input value=v></label>",
    "<label>PIN code <input type=password autocomplete=postal-code value=v></label>",
    "<label>Password <input autocomplete=nickname value=v></label>",
    "<label>Promo code <input autocomplete=one-time-code value=v></label>",
  ];
  assert.deepEqual(await readable(fields), []);
});
