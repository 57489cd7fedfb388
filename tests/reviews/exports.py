"""The same made-up reviews, laid out as review sites and survey tools export them."""

import csv
import datetime
import io
import json
from dataclasses import dataclass
from typing import NamedTuple


class Review(NamedTuple):
    n: int
    product: str
    stars: int
    title: str
    text: str
    pros: str
    cons: str
    day: datetime.date

    @property
    def author(self):
        return f"Reviewer {self.n}"

    @property
    def email(self):
        return f"r{self.n}@example.com"

    @property
    def epoch(self):
        return (self.day - datetime.date(1970, 1, 1)).days * 86_400 + 43_200

    def pick(self, *labels):
        return labels[self.stars - 1]


_WRITTEN = [
    ("Lamp L1", 5, "Bright", "Lights the café, and stays cool.", "A warm and even light", "The cable is short"),
    ("Lamp L1", 2, "Wobbly", "It wobbles; it’s fallen twice.", "Looks good on a desk", "It falls over easily"),
    ("Lamp L1", 4, "Fair deal", 'At $20 the "night" mode is handy.', "Cheap for what it is", "The switch is stiff"),
    ("Fan F2", 1, "Rattles", "It rattles on every speed.\nBack it went.", "It came on time", "Far too loud at night"),
    ("Fan F2", 3, "Does the job", "Moves some air, but is fiddly.", "Light to carry about", "The timer is fiddly"),
    ("Fan F2", 5, "Silent", "So quiet that I forget to switch it off.", "Quiet on all speeds", "Only sold in white"),
    ("Clock C3", 4, "Clear face", "Easy to read from the far wall.", "Large and clear digits", "No snooze at all"),
    ("Clock C3", 1, "Loses time", "Five minutes slow after only one week.", "A nice enough box", "It loses time daily"),
]  # fmt: skip
REVIEWS = [
    Review(n, *written, datetime.date(2025, 3, 4) + datetime.timedelta(13 * n))
    for n, written in enumerate(_WRITTEN, start=1)
]
REPLY = "Thank you for writing to us about this. We have passed all of your comments on to the people who make it."


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@dataclass(frozen=True)
class Export:
    """`has` names the standard columns that the file gives."""

    content: str
    has: str


def table(has, row, second_line=None, separator=","):
    rows = [row(review) for review in REVIEWS]
    header = [name.strip("_") for name in rows[0]]
    return Export(
        as_csv([header, *([second_line] if second_line else []), *(each.values() for each in rows)], separator), has
    )


def document(has, wrap, row):
    return Export(json.dumps(wrap([row(review) for review in REVIEWS]), indent=1), has)


def lines(has, row):
    return Export("\n".join(json.dumps(row(review)) for review in REVIEWS), has)


ALL = "product rating title text date"
UNTITLED = "product rating text date"

# fmt: off
EXPORTS = {
    "trustpilot.csv": table("rating title text date", lambda r: {
        "Review Id": f"65f{r.n:021x}", "Review Created (UTC)": f"{r.day} 09:15:00",
        "Review Consumer User Id": f"u{r.n}",
        "Review Username": r.author, "Review User Email": r.email, "Review Title": r.title, "Review Content": r.text,
        "Review Stars": r.stars, "Source Of Review": "Organic", "Reference Id": 900 + r.n,
        "Company Response": REPLY, "Company Reply Date (UTC)": "2025-09-01 10:00:00", "Review Language": "en",
        "Location Name": "", "Location Id": ""}),
    "trustpilot.json": document(ALL, lambda rows: {"reviews": rows}, lambda r: {
        "id": f"t{r.n}", "consumer": {"displayName": r.author, "numberOfReviews": 3},
        "stars": r.stars, "title": r.title,
        "text": r.text, "businessUnit": {"displayName": r.product}, "experiencedAt": "2024-12-01T00:00:00Z",
        "createdAt": f"{r.day}T10:00:00Z", "companyReply": {"text": REPLY, "createdAt": "2025-09-01T00:00:00Z"}}),
    "app-store.json": document("rating title text date", lambda rows: {"data": rows, "meta": {"total": 8}}, lambda r: {
        "type": "customerReviews", "id": f"0000-{r.n}", "attributes": {
            "rating": r.stars, "title": r.title, "body": r.text, "reviewerNickname": r.author,
            "createdDate": f"{r.day}T23:10:00-07:00", "territory": "USA"}}),
    "app-store-feed.json": document("rating title text date", lambda rows: {"feed": {"entry": rows}}, lambda r: {
        "author": {"name": {"label": r.author}}, "updated": {"label": f"{r.day}T01:00:00-07:00"},
        "im:rating": {"label": str(r.stars)}, "im:version": {"label": "2.1.3"}, "id": {"label": str(7000 + r.n)},
        "title": {"label": r.title}, "content": {"label": r.text, "attributes": {"type": "text"}},
        "im:voteSum": {"label": "1"}, "im:contentType": {"attributes": {"term": "Application"}}}),
    "play-scraper.csv": table(UNTITLED, lambda r: {
        "reviewId": f"gp:{r.n}", "userName": r.author, "userImage": "https://example.com/a.png", "content": r.text,
        "score": r.stars, "thumbsUpCount": r.n % 4, "reviewCreatedVersion": "5.4.12", "at": f"{r.day} 10:00:00",
        "replyContent": REPLY, "repliedAt": "2025-09-01 10:00:00", "appId": r.product}),
    "google-business.json": document("rating text date", lambda rows: {"reviews": rows, "total": 8}, lambda r: {
        "name": f"accounts/1/locations/2/reviews/{r.n}", "reviewId": f"Ab{r.n}", "reviewer": {"displayName": r.author},
        "starRating": r.pick("ONE", "TWO", "THREE", "FOUR", "FIVE"), "comment": r.text,
        "updateTime": "2025-09-01T10:00:00.123456Z", "createTime": f"{r.day}T10:00:00.123456Z",
        "reviewReply": {"comment": REPLY}}),
    "google-maps.csv": table(UNTITLED, lambda r: {
        "title": r.product, "placeId": f"Ch{r.product[-1]}", "totalScore": 4.2, "name": r.author, "text": r.text,
        "publishAt": "3 weeks ago", "publishedAtDate": f"{r.day}T10:00:00.000Z", "likesCount": 1, "stars": r.stars,
        "responseFromOwnerText": REPLY}),
    "outscraper.csv": table(UNTITLED, lambda r: {
        "name": r.product, "google_id": f"0x{r.product[-1]}", "place_id": f"Ch{r.product[-1]}", "reviews": 120,
        "rating": 4.4, "author_title": r.author, "review_text": r.text, "owner_answer": REPLY,
        "review_rating": r.stars, "review_timestamp": r.epoch, "review_likes": 0}),
    "bazaarvoice.json": document(f"{ALL} pros cons", lambda rows: {"Limit": 10, "Results": rows}, lambda r: {
        "Id": str(500 + r.n), "ProductId": r.product, "AuthorId": f"a{r.n}", "RatingRange": 5, "Rating": r.stars,
        "IsRatingsOnly": False, "TotalFeedbackCount": 2, "ModerationStatus": "APPROVED", "Title": r.title,
        "LastModeratedTime": "2025-09-01T10:00:00.000+00:00", "SubmissionTime": f"{r.day}T10:00:00.000+00:00",
        "ReviewText": r.text, "Pros": r.pros, "Cons": r.cons, "IsRecommended": r.stars > 3,
        "SecondaryRatings": {"Value": {"Value": 3, "Id": "Value"}}, "ClientResponses": [{"Response": REPLY}]}),
    "judge-me.csv": table(ALL, lambda r: {
        "title": r.title, "body": r.text, "rating": r.stars, "review_date": f"{r.day} 10:00:00 UTC", "source": "email",
        "curated": "ok", "reviewer_name": r.author, "reviewer_email": r.email, "product_id": f"81{r.product[-1]}",
        "product_handle": r.product, "reply": REPLY, "reply_date": "",
        "ip_address": f"192.0.2.{r.n}", "location": "Leeds"}),
    "okendo.csv": table(ALL, lambda r: {
        "name": r.author, "body": r.text, "rating": r.stars, "dateCreated": f"{r.day}T10:00:00.000Z", "email": r.email,
        "isApproved": "TRUE", "productId": f"s-{r.product[-1]}", "productName": r.product, "title": r.title}),
    "feefo.csv": table(UNTITLED, lambda r: {
        "Feedback Date": f"{r.day:%d-%b-%y}", "Order Ref": f"00{r.n}", "Product Title": r.product,
        "Product Rating": r.stars, "Product Review": r.text, "Vendor Reply": REPLY}),
    "woocommerce.csv": table(UNTITLED, lambda r: {
        "comment_ID": r.n, "product_title": r.product, "comment_author": r.author, "comment_author_email": r.email,
        "comment_author_IP": f"192.0.2.{r.n}", "comment_date": f"{r.day} 10:00:00", "comment_content": r.text,
        "comment_approved": 1, "comment_agent": "Mozilla/5.0 (X11; Linux x86_64) like Gecko", "rating": r.stars}),
    "etsy.json": document("rating text date", list, lambda r: {
        "reviewer": r.author, "date_reviewed": f"{r.day:%m/%d/%Y}", "star_rating": r.stars, "message": r.text,
        "order_id": 3000 + r.n}),
    "amazon-2023.jsonl": lines(ALL, lambda r: {
        "rating": float(r.stars), "title": r.title, "text": r.text, "images": [], "asin": r.product, "parent_asin": "P",
        "user_id": f"U{r.n}", "timestamp": r.epoch * 1000 + 123, "helpful_vote": 0, "verified_purchase": True}),
    "amazon-us.tsv": table(ALL, lambda r: {
        "marketplace": "US", "customer_id": 100 + r.n, "review_id": f"R{r.n}", "product_id": f"B0{r.product[-1]}",
        "product_title": r.product, "star_rating": r.stars, "helpful_votes": 1, "review_headline": r.title,
        "review_body": r.text, "review_date": r.day}, separator="\t"),
    "fine-foods.csv": table(ALL, lambda r: {
        "Id": r.n, "ProductId": r.product, "UserId": f"A{r.n}", "ProfileName": r.author, "HelpfulnessNumerator": 1,
        "Score": r.stars, "Time": r.epoch, "Summary": r.title, "Text": r.text}),
    "datafiniti.csv": table(ALL, lambda r: {
        "id": f"AV{r.product[-1]}", "dateAdded": "2024-01-01T00:00:00Z", "name": r.product, "brand": "Acme",
        "reviews.date": f"{r.day}T00:00:00.000Z", "reviews.doRecommend": "TRUE", "reviews.id": "",
        "reviews.rating": r.stars, "reviews.text": r.text, "reviews.title": r.title, "reviews.username": r.author}),
    "yelp.jsonl": lines(UNTITLED, lambda r: {
        "review_id": f"y{r.n}", "user_id": f"u{r.n}", "business_id": r.product, "stars": r.stars, "useful": 1,
        "funny": 0, "text": r.text, "date": f"{r.day} 10:00:00"}),
    "tripadvisor.csv": table(ALL, lambda r: {
        "placeInfo/name": r.product, "placeInfo/rating": 4.5, "user/name": r.author, "user/userLocation/name": "Leeds",
        "travelDate": "2025-01", "publishedDate": f"{r.day:%d %B %Y}", "rating": f"ui_bubble_rating bubble_{r.stars}0",
        "title": r.title, "text": f"{r.text}Read more", "ownerResponse/text": REPLY, "subratings/0/value": 3}),
    "booking-extranet.csv": table("rating title pros cons date", lambda r: {
        "Review date": f"{r.day} 10:00:00", "Guest name": r.author, "Reservation number": 4000 + r.n,
        "Review title": r.title, "Positive review": r.pros, "Negative review": r.cons, "Review score": r.stars,
        "Staff": 7.5, "Cleanliness": 10, "Location": 5, "Value for money": 7.5, "Property reply": REPLY}),
    "airbnb.csv": table("product text date", lambda r: {
        "listing_id": r.product, "id": 70 + r.n, "date": r.day, "reviewer_id": r.n, "reviewer_name": r.author,
        "comments": r.text}),
    "glassdoor.csv": table("product rating title pros cons date", lambda r: {
        "firm": r.product, "date_review": r.day, "job_title": "Analyst",
        "current": "Current Employee, more than 1 year",
        "location": "Leeds", "work_life_balance": 3, "overall_rating": r.stars, "recommend": "v",
        "headline": r.title, "pros": r.pros, "cons": f"{r.cons} Show More"}),
    "g2.csv": table(f"{ALL} pros cons", lambda r: {
        "Product Name": r.product, "Submitted At": f"{r.day:%b %d, %Y}", "Reviewer Job Title": "Head of IT",
        "Review Title": r.title, "Star Rating": f"{r.stars}/5", "Company Size": "51-1000",
        "What do you like best about the product?": r.pros, "What do you dislike about the product?": r.cons,
        "What problems is the product solving and how is that benefiting you?": r.text}),
    "capterra.csv": table(f"{ALL} pros cons", lambda r: {
        "Software": r.product, "Date": f"{r.day:%B} {r.day.day}th, 2025", "Ease of Use": 4, "Overall Rating": r.stars,
        "Likelihood to Recommend": "8/10", "Title": r.title, "Overall": r.text, "Pros": r.pros, "Cons": r.cons}),
    "steam.csv": table("product text date", lambda r: {
        "app_name": r.product, "recommendationid": r.n, "review": r.text, "timestamp_created": r.epoch,
        "timestamp_updated": 1760000000, "weighted_vote_score": 0.52, "author.playtime_forever": 120 * r.n}),
    "reddit.csv": table("title text date", lambda r: {
        "id": f"k{r.n}", "subreddit": "gadgets", "title": r.title, "selftext": r.text, "score": r.n**3 - 2,
        "num_comments": r.n, "created_utc": f"{r.epoch}.0"}),
    "surveymonkey.csv": table(UNTITLED, lambda r: {
        "Respondent ID": 1100 + r.n, "Collector ID": 42, "Start Date": f"{r.day:%m/%d/%Y} 01:10:00 PM",
        "End Date": f"{r.day:%m/%d/%Y} 01:12:00 PM", "IP Address": f"192.0.2.{r.n}", "Email Address": r.email,
        "Which of our products did you buy?": r.product, "Please rate these": "Good", "_": "Poor",
        "Overall, how satisfied or dissatisfied are you with it?": r.pick(
            "Very dissatisfied", "Somewhat dissatisfied", "Neither satisfied nor dissatisfied", "Somewhat satisfied",
            "Very satisfied"),
        "Do you have any other comments, questions, or concerns?": r.text,
    }, second_line=[*[""] * 6, "Response", "Price", "Delivery", "Response", "Open-Ended Response"]),
    "qualtrics-two-lines.csv": table(UNTITLED, lambda r: {
        "StartDate": f"{r.day} 08:00:00", "Status": "IP Address", "Duration (in seconds)": 4, "ResponseId": f"R_{r.n}",
        "Q1": r.product, "Q2": r.pick("Terrible", "Poor", "Average", "Good", "Excellent"), "Q3": r.text,
    }, second_line=["Start Date", "Response Type", "Duration (in seconds)", "Response ID", "Select your product",
                    "How would you rate the quality?", "What is the main reason for your answer?"]),
    "google-forms.csv": table(UNTITLED, lambda r: {
        "Timestamp": f"{r.day:%Y/%m/%d} 3:04:05 PM GMT+1", "Username": r.email, "How many do you own?": r.n % 3 + 1,
        "Which product are you reviewing?": r.product, "On a scale of 1 to 5, how much do you like it?": r.stars,
        "What do you think of it?": r.text}),
    "typeform.csv": table("rating text date", lambda r: {
        "#": f"x9{r.n}k", "What's your name?": r.author, "How would you rate *your order*?": r.stars,
        "Sorry to hear that. Could you say more?": r.text, "Start Date (UTC)": "2025-01-01 10:00:00",
        "Submit Date (UTC)": f"{r.day} 10:00:00", "Network ID": f"ab{r.n}"}),
    "microsoft-forms.csv": table("rating pros cons date", lambda r: {
        "ID": r.n, "Start time": f"{r.day:%m/%d/%y} 9:05:00", "Email": "anonymous", "Name": "",
        "Rate the product": f"{r.stars} - {r.pick('Awful', 'Weak', 'Fine', 'Nice', 'Superb')}",
        "What did you like most?": r.pros, "What could we improve?": r.cons}),
    "german-shop.csv": table(ALL, lambda r: {
        "Artikel": r.product, "Datum": f"{r.day:%d.%m.%Y}", "Bewertung": f"{r.stars},0 von 5 Sternen",
        "Überschrift": r.title, "Kommentar": r.text, "Antwort": REPLY, "Preis": "1.299,00 €"}, separator=";"),
    "database.csv": table(ALL, lambda r: {
        "PRODUCTNAME": r.product, "REVIEWDATE": f"{r.day:%Y%m%d}", "STARRATING": "★" * r.stars + "☆" * (5 - r.stars),
        "REVIEWTITLE": r.title, "REVIEWTEXT": r.text, "QUANTITY": r.n % 5 + 1}, separator="|"),
    "no-header.csv": Export(as_csv([r.product, r.day, r.stars, r.text] for r in REVIEWS), UNTITLED),
    "only-texts.txt": Export(as_csv([r.text] for r in REVIEWS), "text"),
    "with-preamble.csv": Export(as_csv([
        ["Review export"], ["Date:", "2025-09-01"], ["Product", "All"], ["Rating", "Any"], [],
        ["Item", "Posted", "Stars", "Feedback"], *([r.product, r.day, r.stars, r.text] for r in REVIEWS),
        ["Average", "", "3.1", ""]]), UNTITLED),
}
# fmt: on
