"""The words of rosters, in the languages of the game's players. They are evidence, and `shapes` has the rest.

Each is written without accents, and a phrase without its spaces.
"""

import re
import unicodedata
from enum import Enum
from functools import cache, lru_cache

MAX_PHRASE_WORDS = 4


class Word(Enum):
    NAME = """name names fullname nev neve neved nom nombre nome naam navn namn nimi jmeno meno ime nume nama ad adi
        isim adsoyad adisoyadi имя ім'я фио піб ονομα ονοματεπωνυμο 名前 お名前 氏名
        姓名 이름 성명 spielername teilnehmername
        jatekosnev"""
    PERSON = """player players participant participants attendee entrant entrants competitor spieler spielerin
        teilnehmer teilnehmerin teilnehmende jatekos jatekosok resztvevo versenyzo joueur joueurs jugador jugadores
        participante giocatore partecipante jogador speler deelnemer gracz zawodnik uczestnik hrac spelare spiller
        deltagare deltaker pelaaja osallistuja jucator oyuncu игрок участник"""
    FIRST = """firstname firstnames givenname givennames forename christianname fname vorname vornamen rufname
        keresztnev utonev prenom nombredepila primeironome voornaam roepnaam fornavn fornamn etunimi eesnimi imie
        krestnijmeno prenume 名"""
    MIDDLE = "middlename middlenames tussenvoegsel mellomnavn mellemnavn отчество"
    LAST = """lastname surname familyname lname nachname familienname zuname nomdefamille apellido apellidos cognome
        primerapellido apellidopaterno sobrenome apelido achternaam efternavn etternavn efternamn sukunimi
        perekonnanimi nazwisko prijmeni priezvisko prezime priimek numedefamilie soyad soyadi фамилия прізвище
        επωνυμο
        vezeteknev csaladnev csaladinev 姓"""
    SECOND_LAST = "segundoapellido apellidomaterno apellido2 secondsurname"
    FAMILY_FIRST = "vezeteknev csaladnev csaladinev keresztnev utonev 姓 名"
    BARE_FIRST = "first given vor"
    BARE_LAST = "last family"
    EMAIL = """email mail emailaddress emailadresse mailadresse emailcim emailadres courriel correo epost
        epostadress sahkoposti eposta почта メール メールアドレス"""
    RATING = """rating ratings elo glicko dwz wertung wertungszahl spielstarke elozahl ertekszam elopont pontszam
        classement puntuacion punteggio pontuacao vahvuusluku рейтинг レーティング"""
    TIME_ZONE = """timezone tz utcoffset zeitzone idozona fuseauhoraire zonahoraria husohorario fusoorario
        fusohorario tijdzone tidszon tidszone tidssone aikavyohyke strefaczasowa casovepasmo часовойпояс"""
    STATUS = """status rsvp attending attend coming playing participating teilnahme teilnahmestatus anmeldestatus
        zusage statusz allapot reszvetel statut etat estado stato situacao stav tila durum статус"""
    TOTAL = """total totals totale totaal totalt totalen subtotal grandtotal sum summe gesamt gesamtsumme insgesamt
        zwischensumme average avg mean median count anzahl durchschnitt mittelwert osszesen osszeg mindosszesen
        atlag letszam somme moyenne suma promedio somma soma som gemiddelde razem srednia celkem soucet prumer spolu
        summa ialt yhteensa ukupno toplam итого всего сумма 合計"""
    WAITING = """waitinglist waitlist waitlisted waiting reserve reserves substitutes alternates standby warteliste
        nachrucker ersatz ersatzspieler varolista tartalek tartalekok listedattente remplacants suppleants
        listadeespera suplentes reservas listadattesa listadiattesa riserve wachtlijst reservelijst listarezerwowa
        rezerwowi nahradnici cekacilistina venteliste vantelista reserver varasijalla jonotuslista резерв
        листожидания"""
    CANCELLED = """cancelled canceled cancellation cancellations withdrawn withdrew declined refunded deleted
        rejected dropped droppedout noshow notattending notcoming notgoing notplaying cantcome cannotcome cantattend
        cannotattend cantmakeit abgesagt absage absagen storniert abgemeldet erstattet lemondva lemondta lemondott
        visszalepett torolve nemjon annule annulee desiste rembourse cancelado cancelada anulado anulada annullato
        annullata ritirato geannuleerd afgemeld anulowano anulowany rezygnacja zruseno odhlasen avbokad avmeldt
        afmeldt peruttu iptal отменено отменен отказ キャンセル"""
    PLACEHOLDER = "tbd tba tbc vacant freeplace freeslot openslot frei freierplatz szabadhely"
    NO = "no false nein nem non nao nee nie ne nej nei ei нет"
    NOT = "not nicht kein keine nem non pas nao niet nie ikke inte не"
    YES = """yes true ja igen oui si sim tak ano kylla да ok confirmed registered accepted going active approved
        complete completed valid paid unpaid pending checkedin member guest new angemeldet bestatigt zugesagt
        bezahlt offen mitglied gast jon fizetve megerositve confirme inscrit paye confirmado inscrito pagado
        confermato iscritto bevestigd betaald
        adult student junior senior visitor regular"""
    OTHER = """id no nr num number numero nummer szam sorszam code zip postcode postal plz postleitzahl iranyitoszam
        irsz cp cap npa psc postnummer postnr year born birth birthyear age jahr jahrgang geburtsjahr ev szuletesi
        annee date time timestamp datum phone mobile tel telefon fee price amount startgeld betrag preis dij
        nevezesi nevezesidij ft huf eur type team club verein mannschaft klub csapat egyesulet equipe equipo city
        town country ort stadt wohnort land varos orszag ville pays ciudad company school user username nick
        nickname handle login discord bgg benutzername spitzname becenev pseudo event product item file buyer
        purchaser billing parent guardian emergency partner friend organiser organizer referee note notes comment
        comments remarks bemerkung megjegyzes table seat room group"""
    FILLER = """what whats which is are will do you your the of in on and or please enter full complete real address
        current optional required ticket order registration booking tournament list wie ist lautet dein deine ihr
        ihre und der des die adresse vollstandiger teljes mi az es cim cime votre ton quel est et de du la complet
        completo tu su cual electronico adres"""


def words_of(text: str) -> list[str]:
    """
    >>> words_of("Élő-pontszám"), words_of("firstName")
    (['elo', 'pontszam'], ['first', 'name'])
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold().replace("ı", "i")
    if not spaced.isascii():
        spaced = "".join(char for char in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", spaced)


@cache
def _dictionary() -> dict[str, set[Word]]:
    dictionary: dict[str, set[Word]] = {}
    for kind in Word:
        for phrase in kind.value.split():
            dictionary.setdefault("".join(words_of(phrase)), set()).add(kind)
    return dictionary


@lru_cache(maxsize=4096)
def meanings(text: str) -> tuple[frozenset[Word], ...]:
    """What each word or phrase of a text may mean. An unknown word means nothing, and numbers are passed over."""
    words, known, found, at = words_of(text), _dictionary(), [], 0
    while at < len(words):
        length = next((n for n in range(MAX_PHRASE_WORDS, 1, -1) if "".join(words[at : at + n]) in known), 1)
        phrase = "".join(words[at : at + length])
        if not phrase.isdigit():
            found.append(frozenset(known.get(phrase, ())))
        at += length
    return tuple(found)


def mentions(text: str, *kinds: Word) -> bool:
    return any(not meaning.isdisjoint(kinds) for meaning in meanings(text))


def says_only(text: str, *kinds: Word, beside: tuple[Word, ...] = ()) -> bool:
    """Whether it has one of these kinds of word, and otherwise only small words and the kinds `beside`."""
    allowed = (*kinds, *beside, Word.FILLER)
    return mentions(text, *kinds) and all(not meaning.isdisjoint(allowed) for meaning in meanings(text))
