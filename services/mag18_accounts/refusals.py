"""Why the accounts service says no."""

from mag18.refusal import Kind, Refusal, refusal


@refusal(Kind.INVALID_ARGUMENT)
class BadHandle(Refusal):
    """A handle is {shortest} to {longest} letters, digits, spaces and . _ - ' and starts with a letter or digit."""

    shortest: int
    longest: int


@refusal(Kind.INVALID_ARGUMENT)
class HandleMixesAlphabets(Refusal):
    """A handle may not mix Latin, Greek and Cyrillic letters, which can pass for one another."""


@refusal(Kind.ALREADY_EXISTS)
class HandleTaken(Refusal):
    """The handle "{handle}" is taken."""

    handle: str


@refusal(Kind.INVALID_ARGUMENT)
class BadPasswordLength(Refusal):
    """A password has {shortest} to {longest} characters."""

    shortest: int
    longest: int


@refusal(Kind.INVALID_ARGUMENT)
class BadTokenName(Refusal):
    """A token's name is one line of up to {longest} characters."""

    longest: int


@refusal(Kind.INVALID_ARGUMENT)
class UnknownScope(Refusal):
    """The scopes are read, play, organise and admin."""


@refusal(Kind.PERMISSION_DENIED)
class RegistrationClosed(Refusal):
    """Only an admin creates accounts here."""


@refusal(Kind.UNAUTHENTICATED)
class WrongPassword(Refusal):
    """The handle or the password is wrong."""


@refusal(Kind.UNAUTHENTICATED)
class WrongRecoveryCode(Refusal):
    """That recovery code is wrong, used or out of date. Ask an admin for another."""


@refusal(Kind.RESOURCE_EXHAUSTED)
class TooManyAttempts(Refusal):
    """Too many wrong passwords have come from your address. Try again in {retry_after_seconds} s."""

    retry_after_seconds: int


@refusal(Kind.RESOURCE_EXHAUSTED)
class TooManySignUps(Refusal):
    """One address may create {limit} accounts an hour. Try again in {retry_after_seconds} s, or ask an admin."""

    limit: int
    retry_after_seconds: int


@refusal(Kind.RESOURCE_EXHAUSTED)
class TooManyLogins(Refusal):
    """Too many passwords are waiting to be checked. Try again in {retry_after_seconds} s."""

    retry_after_seconds: int


@refusal(Kind.PERMISSION_DENIED)
class ScopeNotGranted(Refusal):
    """This account has not been granted the {scope} scope. An admin can grant it."""

    scope: str


@refusal(Kind.NOT_FOUND)
class NoSuchToken(Refusal):
    """This account has no token with the id "{token_id}"."""

    token_id: str


@refusal()
class AdminIsPermanent(Refusal):
    """The first admin's account keeps its scopes and cannot be erased, so that someone can always get in."""


@refusal(Kind.INVALID_ARGUMENT)
class OauthError(Refusal):
    """The app's request was refused as {error}. {description}"""

    error: str
    description: str


@refusal()
class GatewayUnknown(Refusal):
    """This server does not know its own web address. Name it in the request, or have the host set MAG18_PUBLIC_URL."""


@refusal(Kind.NOT_FOUND)
class WrongUserCode(Refusal):
    """That code is wrong, used or out of date. Check it, or ask the app for another."""


@refusal(Kind.RESOURCE_EXHAUSTED)
class TooManyUserCodes(Refusal):
    """Too many wrong codes have come from your account or your address. Try again in {retry_after_seconds} s."""

    retry_after_seconds: int


@refusal(Kind.RESOURCE_EXHAUSTED)
class TooManyDeviceSignIns(Refusal):
    """Too many sign-ins have been started from your address. Try again in {retry_after_seconds} s."""

    retry_after_seconds: int


@refusal(Kind.NOT_FOUND)
class NoSuchApp(Refusal):
    """This account has no app with the id "{app_id}"."""

    app_id: str


@refusal(Kind.INVALID_ARGUMENT)
class BadDeviceKey(Refusal):
    """A device's key is the 32 bytes of an Ed25519 public key."""
