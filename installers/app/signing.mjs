// Signs the app's installers where the environment has keys, and leaves them unsigned where it has none.
import { output } from "../project.mjs";

const IMPORT_CERTIFICATE = `
  $ErrorActionPreference = 'Stop'
  $bytes = [Convert]::FromBase64String($env:WINDOWS_CERTIFICATE -replace '-----.*?-----', '')
  $certificate = [Security.Cryptography.X509Certificates.X509Certificate2]::new(
    $bytes, [string]$env:WINDOWS_CERTIFICATE_PASSWORD, 'UserKeySet, PersistKeySet')
  $store = [Security.Cryptography.X509Certificates.X509Store]::new('My', 'CurrentUser')
  $store.Open('ReadWrite')
  $store.Add($certificate)
  $certificate.Thumbprint`;

/** Returns the bundler's environment, and what to add to its `bundle` settings. It reads the APPLE_ keys itself. */
export function signing(platform = process.platform, given = process.env) {
  // A workflow passes a secret that is not set as an empty string, which the bundler would take for a key.
  const env = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== ""));
  if (platform === "darwin") {
    // Without at least an ad hoc signature, Apple silicon calls a downloaded app damaged.
    const hasKey = env.APPLE_SIGNING_IDENTITY || env.APPLE_CERTIFICATE;
    return { env, bundle: hasKey ? {} : { macOS: { signingIdentity: "-" } } };
  }
  if (platform === "win32" && (env.WINDOWS_CERTIFICATE_THUMBPRINT || env.WINDOWS_CERTIFICATE)) {
    const imported = () => output("powershell", ["-NoProfile", "-Command", IMPORT_CERTIFICATE], { env });
    const windows = {
      certificateThumbprint: env.WINDOWS_CERTIFICATE_THUMBPRINT ?? imported().toString().trim(),
      digestAlgorithm: "sha256",
      timestampUrl: env.WINDOWS_TIMESTAMP_URL ?? "http://timestamp.digicert.com",
      tsp: true,
    };
    return { env, bundle: { windows } };
  }
  return { env: env.SIGN_KEY ? { ...env, SIGN: "1" } : env, bundle: {} };
}
