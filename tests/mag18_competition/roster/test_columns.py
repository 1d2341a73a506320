import pytest

from tests.mag18_competition.roster.reading import names, players, ratings, read, refusal

BOTH = ["Ann Aspen", "Bo Birch"]


def uses(text, **options):
    return {column.heading or column.letter: column.use for column in read(text, **options).report.columns}


@pytest.mark.parametrize(
    "header",
    [
        "Nom;Prénom;Classement",
        "Apellidos;Nombre;Puntuación",
        "Cognome;Nome;Elo FIDE",
        "Nazwisko;Imię;Ranking",
        "Příjmení;Jméno;Síla",
        "Achternaam;Voornaam;Rating (indien bekend)",
        "Фамилия;Имя;Рейтинг",
        "Surname;Name;Club rating",
        "Name (Last);Name (First);Strength",
        "lastName;firstName;elo",
        "What is your last name?;What's your first name?;Your 18xx rating",
        "Attendee last name;Attendee first name;DWZ",
        "Sukunimi;Kutsumanimi;Vahvuus",
    ],
)
def test_the_halves_of_a_name_and_a_rating_are_found_in_any_words(header):
    text = f"{header}\nAspen;Ann;1810\nBirch;Bo;1655"
    assert (names(text), ratings(text)) == (BOTH, [1810, 1655])


@pytest.mark.parametrize(
    "text",
    [
        "Vardas ir pavardė,El. paštas\nAnn Aspen,a@example.org\nBo Birch,b@example.org",
        "Vardas,Pavardė,El. paštas\nAnn,Aspen,a@example.org\nBo,Birch,b@example.org",
        "Dalyvis\nAnn Aspen\nBo Birch",
        "Ann Aspen,a@example.org\nBo Birch,b@example.org",
        "Bilietas,Dalyvis\nPlayer,Ann Aspen\nPlayer,Bo Birch",
        "Ticket name,Attendee\nPlayer,Ann Aspen\nEarly bird,Bo Birch",
        "Event name,Buyer name,Name on the badge\nCup,Cy Cedar,Ann Aspen\nCup,Di Dogwood,Bo Birch",
        "Team name,Username,Player name\nRed Owls,ann,Ann Aspen\nBlue Jays,bo,Bo Birch",
        "Nimi,Perenimi\nAnn,Aspen\nBo,Birch",
        "Name,Attendee name\nCy Cedar,Ann Aspen\nDi Dogwood,Bo Birch",
        "Player,Full name\n1,Ann Aspen\n2,Bo Birch",
        "Name,First name\nAnn Aspen,Ann\nBo Birch,Bo",
        "Name,First name,Last name\nAnn Aspen,,\n,Bo,Birch",
        "Vor- und Nachname,Verein\nAnn Aspen,Nord\nBo Birch,Süd",
        "Players\nName\nAnn Aspen\nBo Birch",
        "Name of the event: Spring Cup\n\nPlayer,Rating\nAnn Aspen,1\nBo Birch,2",
        'Timestamp,"Your name\n(as on your badge)"\n1,Ann Aspen\n2,Bo Birch',
        ",,\n,Name,1,2,Total\n,Ann Aspen,6,0,6\n,Bo Birch,0,6,6",
    ],
)
def test_the_column_of_names_is_told_from_its_neighbours(text):
    assert names(text) == BOTH


def test_each_part_of_a_name_is_kept_in_the_order_of_its_language():
    assert names("Achternaam,Tussenvoegsel,Voornaam\nEik,van der,Jan\nBerk,,Bo") == ["Jan van der Eik", "Bo Berk"]
    assert names("Név,Keresztnév\nTölgy,Győző") == ["Tölgy Győző"]
    assert names("Keresztnév,Családnév\nGyőző,Tölgy") == ["Tölgy Győző"]
    assert names("Primer apellido,Segundo apellido,Nombre\nRoble,Pino,Ana\nOlmo,,Luis") == [
        "Ana Roble Pino",
        "Luis Olmo",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Dalyvis,Klubas,Paštas\nAnn Aspen,Red Owls,a@example.org\nBo Birch,Blue Jays,b@example.org",
        "Ann Aspen\nBo Birch",
        "Product,Price\nApple,3\nPear,4",
    ],
)
def test_names_in_doubt_are_refused_with_the_columns_to_choose_from(text):
    assert "name the column of names. Its columns are A '" in str(refusal(text))


@pytest.mark.parametrize(
    "column",
    ["PLZ,1010,1230", "Gimimo,1984,1991", "Bilietas,1001,1002", "Mokestis,1500,1500", "Rating ID,700123,700987"],
)
def test_other_figures_are_no_ratings(column):
    heading, first, second = column.split(",")
    assert ratings(f"Name,{heading}\nAnn Aspen,{first}\nBo Birch,{second}") == [None, None]


def test_a_rating_that_cannot_be_read_is_refused_and_not_dropped():
    assert refusal("Name,Your 18xx rating\nAnn Aspen,about 1800").lines == (2,)
    assert ratings("Name,Your 18xx rating\nAnn Aspen,1.88E+03") == [1880]


def test_what_was_chosen_by_shape_or_passed_over_is_pointed_out():
    text = "Name,Šaukinys,Paštas,Juosta,Elo,DWZ\nAspen,Ann,a@example.org,Asia/Tokyo,1810,1700\nBirch,Bo,,,1655,1600"
    assert [(column.use, column.remark) for column in read(text).report.columns] == [
        ("name", ""),
        ("unused", "It may hold names."),
        ("email", "Chosen by its cells."),
        ("time_zone", "Chosen by its cells."),
        ("rating", ""),
        ("unused", "It may hold ratings."),
    ]


def test_the_organiser_names_columns_by_heading_or_letter():
    text = "Spring Cup\nWer,Wie,Name,Elo,Alt,Email\nAspen,Ann,Red,1,3,a@example.org\nBirch,Bo,Blue,2,4,b@example.org"
    options = {"name_columns": ("b", "WER"), "rating_column": "alt", "email_column": "-"}
    assert [(p.name, p.rating, p.email) for p in players(text, **options)] == [(BOTH[0], 3, ""), (BOTH[1], 4, "")]
    assert uses(text, **options) == dict.fromkeys(["Name", "Elo", "Email"], "unused") | {
        "Wer": "name",
        "Wie": "name",
        "Alt": "rating",
    }


def test_a_named_column_needs_no_header():
    assert names("Ann Aspen\nBo Birch", name_columns=("A",)) == BOTH
    assert names("Wer\nAnn\nBo", name_columns=("Wer",)) == ["Ann", "Bo"]


def test_a_column_that_is_not_there_or_is_named_twice_is_refused():
    text = "Name,Elo\nAnn Aspen,1810"
    assert "no columns called 'Rating'. Its columns are A 'Name', B 'Elo'." in str(
        refusal(text, rating_column="Rating")
    )
    assert "named for two things" in str(refusal(text, rating_column="Elo", email_column="B"))


def test_ratings_may_have_spaced_thousands_and_a_mark_for_the_unrated():
    assert ratings("Nom;Classement\nAnn Aspen;1 812\nBo Birch;NC\nCy Cedar;1\u202f655") == [1812, None, 1655]
