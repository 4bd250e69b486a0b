"""Writes the sample files beside it. The posts are made up from templates, so their words are known exactly."""

import random
from pathlib import Path

GROUPS = {
    "food": "火锅 奶茶 烧烤 饺子 面条 蛋糕 螺蛳粉 小龙虾 麻辣烫 冰淇淋 咖啡 寿司",
    "place": "北京 上海 广州 成都 杭州 西安 重庆 南京 武汉 哈尔滨 青岛 厦门",
    "person": "朋友 同事 老师 妈妈 爸爸 室友 老板 邻居 同学 姐姐 打工人 社恐",
    "sport": "足球 篮球 游泳 跑步 瑜伽 爬山 滑雪 羽毛球 乒乓球 骑行 飞盘 攀岩",
    "time": "今天 昨天 明天 周末 晚上 早上 下午 假期 最近 刚才",
    "praise": "不错 好吃 便宜 地道 美味 新鲜 绝绝子 yyds",
    "feeling": "开心 舒服 辛苦 痛快 紧张 兴奋 破防 躺平",
    "very": "非常 特别 真的 有点 确实 比较",
    "face": "[哈哈] [泪] [捂脸] (^_^) T_T 。 。 ！ …… 👍🏻",
}
TEMPLATES = [
    "time 和 person 一起 吃 了 food ， 味道 very praise face",
    "这家 餐厅 的 food very praise ， 推荐 大家 尝尝 face",
    "person 点 了 一份 food ， 花 了 NUMBER 元 face",
    "time 坐 高铁 去 place 旅游 ， 风景 很 漂亮 face",
    "person 从 place 出差 回来 ， 航班 又 延误 了 face",
    "听说 place 的 天气 很 冷 ， 气温 只有 NUMBER 度 face",
    "time 跟 person 去 练习 sport ， 感觉 very feeling face",
    "我 坚持 sport 已经 NUMBER 天 了 ， 教练 说 进步 很 大 face",
    "谁 想 参加 time 的 sport 比赛 ？ 我 在 体育馆 等 你 face",
    "person 说 A股 跌 了 ， 心里 very feeling face",
]


def posts(count: int, seed: int = 0) -> list[list[str]]:
    """Each post as its words."""
    pick = random.Random(seed)

    def fill(slot: str) -> str:
        return str(pick.randrange(2, 40)) if slot == "NUMBER" else pick.choice(GROUPS.get(slot, slot).split())

    return [[fill(slot) for slot in pick.choice(TEMPLATES).split()] for _ in range(count)]


if __name__ == "__main__":
    sample, new = posts(3000), {"螺蛳粉", "打工人", "社恐", "飞盘", "绝绝子", "yyds", "破防", "躺平"}
    kinds = [(word, group) for group in ("food", "place", "person", "sport") for word in GROUPS[group].split()]
    moods = {" ".join(post): bool(set(post) & set(GROUPS["food"].split())) for post in posts(200, seed=1)}
    files = {
        "posts.txt": ["".join(post) for post in sample],
        "posts.gold.txt": [" ".join(post) for post in sample[:300]],
        "known.txt": sorted({word for post in sample for word in post} - new),
        "categories.tsv": ["word\tcategory", *map("\t".join, kinds)],
        "topics.tsv": [
            "label\ttext",
            *(f"{'food' if food else 'other'}\t{post.replace(' ', '')}" for post, food in moods.items()),
        ],
    }
    for name, lines in files.items():
        Path(__file__).with_name(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
